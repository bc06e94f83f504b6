package mcp

import (
	"maps"
	"sync"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/pathrule"
)

// maxSeen bounds the memory of a long session.
const maxSeen = 10_000

type repoFile struct{ repo, path string }

// seen remembers the version at which the agent last knew each file, as the base of an edit that names none.
type seen struct {
	mu       sync.Mutex
	versions map[repoFile]int64
}

func (s *seen) remember(repo *bothy.Repo, path string, version int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.versions == nil || len(s.versions) == maxSeen {
		s.versions = map[repoFile]int64{}
	}
	s.versions[repoFile{repo.String(), path}] = version
}

// forget drops a file, or all the files of a folder.
func (s *seen) forget(repo *bothy.Repo, path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.versions, func(file repoFile, _ int64) bool {
		return file.repo == repo.String() && pathrule.Within(file.path, path)
	})
}

func (s *seen) version(repo *bothy.Repo, path string) *int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if version, known := s.versions[repoFile{repo.String(), path}]; known {
		return &version
	}
	return nil
}
