package space

import (
	"crypto/rand"
	"errors"
	"io"
	"math"
	"os"
	"syscall"

	"bothy.example/bothy/server/internal/problem"
)

const (
	maxSpareBytes = 16 << 20
	// SmallWrite is enough for a change to the catalog or a small swap, and for SQLite to open its files.
	SmallWrite = 256 << 10
)

func (m measurement) spareBytes() int64 { return min(m.total/16, maxSpareBytes) }

func (g *Guard) spareSize() int64 {
	info, err := os.Stat(g.spareFile)
	if err != nil {
		return 0
	}
	return info.Size()
}

// CleanupRoom is the most that AdmitCleanup would allow.
func (g *Guard) CleanupRoom() int64 {
	if g == nil {
		return math.MaxInt64
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	now := g.measure()
	return now.free + max(g.spareSize()-now.spareBytes()/2, 0) - SmallWrite
}

// AdmitCleanup is Admit for work that leads to free space or takes a change back. It may use the reserve, and half of the spare file.
func (g *Guard) AdmitCleanup(bytes int64) error {
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	now := g.measure()
	return g.release(now, bytes, now.spareBytes()/2)
}

// MakeRoom is for what must never fail: starting, and revoking access. It may use all of the spare file.
func (g *Guard) MakeRoom() {
	if g == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	_ = g.release(g.measure(), 0, 0) // The write may fit even so.
}

// release shrinks the spare file until bytes and a small write fit. It frees no more, since another program may take whatever is free.
func (g *Guard) release(now measurement, bytes, keep int64) error {
	lacking := bytes + SmallWrite - now.free
	if lacking <= 0 {
		return nil
	}
	left := g.spareSize() - lacking
	if left < keep {
		return problem.DiskFull(syscall.ENOSPC)
	}
	if err := os.Truncate(g.spareFile, left); err != nil {
		return problem.DiskFull(err)
	}
	return nil
}

// Tend keeps room for the server's own small writes, and makes the spare file whole once the disk has room for it.
// It returns an error while the disk is full.
func (g *Guard) Tend() error {
	g.mu.Lock()
	now, size := g.measure(), g.spareSize()
	g.mu.Unlock()
	if lacking := now.spareBytes() - size; lacking > 0 && now.free-lacking > now.reserve()/2 {
		if err := g.growSpare(size, lacking); err != nil {
			return err
		}
	}
	if g.IsFull() {
		return errors.Join(errors.New("the data folder's disk is full, so writes are refused"), g.AdmitCleanup(0))
	}
	return nil
}

func (g *Guard) growSpare(size, by int64) error {
	file, err := os.OpenFile(g.spareFile, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// Zeros would take no space on a filesystem that compresses.
	_, err = io.CopyN(io.NewOffsetWriter(file, size), rand.Reader, by)
	return errors.Join(err, file.Close())
}
