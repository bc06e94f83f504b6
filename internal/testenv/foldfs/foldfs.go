// Package foldfs gives tests a folder that, like macOS's, ignores letter case and Unicode normal form but preserves both.
package foldfs

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/hanwen/go-fuse/v2/fs"
	"github.com/hanwen/go-fuse/v2/fuse"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/pathrule"
)

// TempDir returns such a folder, which is a FUSE mount unless the system's own folders will do. It skips the
// test if it cannot mount one. The test must not run in parallel with one that starts a program: this process
// serves the mount, and a child that closes an inherited file there can deadlock with it.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, backing := t.TempDir(), t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "\u00e9"), 0o777))
	if _, err := os.Stat(filepath.Join(dir, "E\u0301")); err == nil {
		return backing
	}
	root, err := fs.NewLoopbackRoot(backing)
	require.NoError(t, err)
	folding := &folding{RawFileSystem: fs.NewNodeFS(root, &fs.Options{}), inodes: map[uint64]uint64{}, names: map[key]string{}}
	server, err := fuse.NewServer(folding, dir, &fuse.MountOptions{DirectMount: true, DisableReadDirPlus: true, DisableXAttrs: true})
	if err != nil {
		t.Skipf("this test needs FUSE: run it as root, or install fuse3 (%v)", err)
	}
	go server.Serve()
	require.NoError(t, server.WaitMount())
	t.Cleanup(func() { require.NoError(t, server.Unmount()) })
	return dir
}

// folding replaces each name in a request with the spelling that the folder already has.
type folding struct {
	fuse.RawFileSystem

	mu sync.Mutex
	// inodes maps the kernel's ids, which come and go, to inode numbers.
	inodes map[uint64]uint64
	names  map[key]string
}

type key struct {
	folder uint64
	folded string
}

func (f *folding) resolve(folder uint64, name string) (key, string) {
	at := key{f.inodes[folder], pathrule.Fold(name)}
	if existing, ok := f.names[at]; ok {
		return at, existing
	}
	return at, name
}

// entry runs a request that finds or makes a name or, without out, removes one.
func (f *folding) entry(folder uint64, name string, out *fuse.EntryOut, request func(name string) fuse.Status) fuse.Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	at, name := f.resolve(folder, name)
	status := request(name)
	if status.Ok() && out == nil {
		delete(f.names, at)
	} else if status.Ok() {
		f.names[at], f.inodes[out.NodeId] = name, out.Ino
	}
	return status
}

func (f *folding) Lookup(cancel <-chan struct{}, in *fuse.InHeader, name string, out *fuse.EntryOut) fuse.Status {
	return f.entry(in.NodeId, name, out, func(name string) fuse.Status { return f.RawFileSystem.Lookup(cancel, in, name, out) })
}

func (f *folding) Create(cancel <-chan struct{}, in *fuse.CreateIn, name string, out *fuse.CreateOut) fuse.Status {
	return f.entry(in.NodeId, name, &out.EntryOut, func(name string) fuse.Status { return f.RawFileSystem.Create(cancel, in, name, out) })
}

func (f *folding) Mkdir(cancel <-chan struct{}, in *fuse.MkdirIn, name string, out *fuse.EntryOut) fuse.Status {
	return f.entry(in.NodeId, name, out, func(name string) fuse.Status { return f.RawFileSystem.Mkdir(cancel, in, name, out) })
}

func (f *folding) Symlink(cancel <-chan struct{}, in *fuse.InHeader, target, name string, out *fuse.EntryOut) fuse.Status {
	return f.entry(in.NodeId, name, out, func(name string) fuse.Status { return f.RawFileSystem.Symlink(cancel, in, target, name, out) })
}

func (f *folding) Unlink(cancel <-chan struct{}, in *fuse.InHeader, name string) fuse.Status {
	return f.entry(in.NodeId, name, nil, func(name string) fuse.Status { return f.RawFileSystem.Unlink(cancel, in, name) })
}

func (f *folding) Rmdir(cancel <-chan struct{}, in *fuse.InHeader, name string) fuse.Status {
	return f.entry(in.NodeId, name, nil, func(name string) fuse.Status { return f.RawFileSystem.Rmdir(cancel, in, name) })
}

func (f *folding) Rename(cancel <-chan struct{}, in *fuse.RenameIn, oldName, newName string) fuse.Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	from, oldName := f.resolve(in.NodeId, oldName)
	to, newName := f.resolve(in.Newdir, newName)
	status := f.RawFileSystem.Rename(cancel, in, oldName, newName)
	if status.Ok() && in.Flags&fs.RENAME_EXCHANGE == 0 {
		delete(f.names, from)
		f.names[to] = newName
	}
	return status
}
