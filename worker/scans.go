package worker

import (
	"context"
	"errors"
	"sync"
	"time"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/worker/internal/ocr"
)

const (
	// DefaultOCRLanguages is what Debian's tesseract comes with.
	DefaultOCRLanguages = "eng"
	// timePerScan is generous, since OCR gets only the processor time that other work leaves.
	timePerScan = 2 * time.Minute
	ocrNiceness = 10
	// lookAgainAfter spares a tesseract that lacks a language from being asked at every read.
	lookAgainAfter = 5 * time.Second
)

// tesseract remembers for a short while whether OCR is possible, since finding out starts a process.
type tesseract struct {
	languages string

	mu      sync.Mutex
	looked  time.Time
	program ocr.Program
	missing error
}

func (t *tesseract) find() (ocr.Program, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.program.IsInstalled() && (errors.Is(t.missing, ocr.ErrNotInstalled) || time.Since(t.looked) > lookAgainAfter) {
		ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
		defer cancel()
		t.program, t.missing = ocr.Find(ctx, t.languages)
		t.looked = time.Now()
	}
	return t.program, t.missing
}

// OCRLanguages returns the languages in which this pool reads scans, or "" while it cannot.
func (p *Pool) OCRLanguages() string {
	program, _ := p.tesseract.find()
	return program.Languages
}

// withOCRState says of a document's unread scans whether this pool will read them.
func (p *Pool) withOCRState(a artifact.Artifact) artifact.Artifact {
	program, missing := p.tesseract.find()
	if missing != nil && a.Scans > 0 && a.OCR != artifact.OCRDone {
		return a.WithoutOCR(missing.Error())
	}
	return a.WithOCR(program.Languages)
}

// reconsider brings a stored artifact up to date with this pool's OCR, and returns it.
func (p *Pool) reconsider(ctx context.Context, j *job, stored artifact.Artifact) (artifact.Artifact, error) {
	if stored.Scans == 0 {
		return stored, nil
	}
	now := p.withOCRState(stored)
	if now.OCR == stored.OCR && now.OCRProblem == stored.OCRProblem {
		return now, nil
	}
	return now, p.config.Artifacts.Describe(ctx, j.document.SHA256, now)
}

// queueScans hands a document to the second stage in an event of its own, so that the first stage's
// event is not held for as long as OCR takes. What a full outbox drops, a read queues again.
func (p *Pool) queueScans(ctx context.Context, j *job, stored artifact.Artifact) error {
	if stored.OCR != artifact.OCRPending {
		return nil
	}
	err := p.config.Outbox.Enqueue(ctx, ledger.Event{Repo: j.repo, Project: j.project.name, Documents: []ledger.Document{j.document}, OCR: true})
	if errors.Is(err, ledger.ErrOutboxFull) {
		return nil
	}
	return err
}

// readScans is the second stage. It parses a document again, with OCR, and replaces its artifact.
func (p *Pool) readScans(ctx context.Context, j *job) error {
	stored, err := p.config.Artifacts.Reload(ctx, j.document.SHA256)
	if err == nil {
		stored, err = p.reconsider(ctx, j, stored)
	}
	if err != nil || stored.OCR != artifact.OCRPending {
		return err
	}
	program, err := p.tesseract.find()
	if err != nil {
		return err
	}
	program.Niceness = ocrNiceness
	limit := p.config.Limits.Time + time.Duration(min(stored.Scans, ocr.MaxScans))*timePerScan
	ctx, cancel := context.WithTimeout(ctx, limit+transferTime)
	defer cancel()
	return p.parse(ctx, j, request{OCR: program, Time: limit}, func(result artifact.Artifact) (artifact.Artifact, bool) {
		keepsText := stored.Status == artifact.Ready && result.Status != artifact.Ready
		if keepsText {
			stored.Reason, stored.Truncated = "its scans could not be read: "+result.Reason, true
			result = stored
		}
		result.OCR, result.OCRLanguages, result.Scans = artifact.OCRDone, program.Languages, stored.Scans
		return result, keepsText
	})
}
