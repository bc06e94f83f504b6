// Package openfiles keeps recently written files open. On a network filesystem, opening and
// closing a file would cost more round trips than writing to it.
package openfiles

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const maxOpen = 1024

// Pool holds files that nobody is using. It is safe for concurrent use, and a nil Pool holds none.
type Pool struct {
	limit int

	mu   sync.Mutex
	idle *simplelru.LRU[string, idleFile]
}

type idleFile struct {
	file  *os.File
	since time.Time
}

// New returns a pool that uses at most a quarter of the files that the process may have open.
func New() *Pool {
	allowed := syscall.Rlimit{Cur: maxOpen}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &allowed) // The usual limit stands in for one that is unknown.
	// The only error is for a count that is not positive.
	idle, _ := simplelru.NewLRU[string, idleFile](math.MaxInt, nil)
	return &Pool{limit: int(min(allowed.Cur/4, maxOpen)), idle: idle}
}

// Take removes a file from the pool and returns it, or nil. The path may name another file by now.
func (p *Pool) Take(path string) *os.File {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	found, _ := p.idle.Peek(path)
	p.idle.Remove(path)
	return found.file
}

// Put hands over a file whose writes have all been synced, so that closing it cannot lose any. It ignores nil.
func (p *Pool) Put(file *os.File) {
	if surplus := p.add(file); surplus != nil {
		_ = surplus.Close()
	}
}

func (p *Pool) add(file *os.File) (surplus *os.File) {
	if p == nil || file == nil {
		return file
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.idle.Contains(file.Name()) {
		return file
	}
	p.idle.Add(file.Name(), idleFile{file, time.Now()})
	if p.idle.Len() <= p.limit {
		return nil
	}
	_, oldest, _ := p.idle.RemoveOldest()
	return oldest.file
}

// Close closes the file at a path, if the pool has it.
func (p *Pool) Close(path string) {
	if file := p.Take(path); file != nil {
		_ = file.Close()
	}
}

// CloseBelow closes the files in a folder, at any depth.
func (p *Pool) CloseBelow(dir string) {
	p.closeWhere(func(idle idleFile) bool { return strings.HasPrefix(idle.file.Name(), dir+string(filepath.Separator)) })
}

// CloseIdle closes the files that were last used before a time.
func (p *Pool) CloseIdle(before time.Time) {
	p.closeWhere(func(idle idleFile) bool { return idle.since.Before(before) })
}

func (p *Pool) closeWhere(unwanted func(idleFile) bool) {
	p.mu.Lock()
	all := p.idle.Values()
	p.mu.Unlock()
	for _, idle := range all {
		if unwanted(idle) {
			p.Close(idle.file.Name())
		}
	}
}
