package mcp

import (
	"maps"
	"sync"

	"bothy.example/bothy/internal/pathrule"
)

// maxSeen bounds the memory of a long session.
const maxSeen = 10_000

type repoFile struct{ repo, path string }

// seen remembers the version at which the client of one process last knew each file, as the base of an edit that names none.
type seen struct {
	mu       sync.Mutex
	versions map[repoFile]int64
}

// update changes what the caller has seen, if that is remembered at all.
func (s *seen) update(change func(map[repoFile]int64)) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.versions == nil || len(s.versions) > maxSeen {
		s.versions = map[repoFile]int64{}
	}
	change(s.versions)
}

func (r repository) remember(path string, version int64) {
	r.caller.seen.update(func(versions map[repoFile]int64) { versions[repoFile{r.String(), path}] = version })
}

// forget drops a file, or all the files of a folder.
func (r repository) forget(path string) {
	r.caller.seen.update(func(versions map[repoFile]int64) {
		maps.DeleteFunc(versions, func(file repoFile, _ int64) bool { return file.repo == r.String() && pathrule.Within(file.path, path) })
	})
}

// lastSeen returns nil if it is not known when the caller read the file.
func (r repository) lastSeen(path string) (last *int64) {
	r.caller.seen.update(func(versions map[repoFile]int64) {
		if version, known := versions[repoFile{r.String(), pathrule.Clean(path)}]; known {
			last = &version
		}
	})
	return last
}
