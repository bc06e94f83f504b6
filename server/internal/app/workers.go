package app

import (
	"os"
	"path/filepath"

	"bothy.example/bothy/worker"
)

// cacheFolder is an entry of the data folder.
const cacheFolder = "cache"

func (p *process) addWorkers(s *cellStores) error {
	pool, err := worker.New(worker.Config{
		Outbox: s.ledger, Source: s.repos, Artifacts: s.artifacts, Command: p.ParserCommand, Size: p.Parsers,
		OCRLanguages: p.OCRLanguages, CacheDir: p.parserCache(), Logger: p.logger, Metrics: p.metrics, CrashAt: s.trap,
	})
	if err != nil {
		return err
	}
	editors, err := worker.NewOffice(worker.Config{Command: p.ParserCommand, CacheDir: p.parserCache(), Metrics: p.metrics})
	if err != nil {
		return err
	}
	p.jobs = append(p.jobs, pool.Run, editors.Run)
	s.ocrLanguages, s.office = pool.OCRLanguages, editors.Do
	return nil
}

// parserCache is the user's cache folder or, for a user without a home, one in the data folder.
func (p *process) parserCache() string {
	base, err := os.UserCacheDir()
	if dir := filepath.Join(base, "bothy", "parser"); err == nil && os.MkdirAll(dir, 0o700) == nil {
		return dir
	}
	return p.stores.Data.Path(cacheFolder)
}
