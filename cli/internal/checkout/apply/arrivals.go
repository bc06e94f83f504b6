package apply

import (
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

const (
	arrivalsDir = stagingDir + "/arrivals"
	// maxBatchBytes bounds the content that waits for one worker. A batch is otherwise all of a
	// folder, since the system lets only one worker at a time create files in it.
	maxBatchBytes = 4 << 20
)

// Receiver takes one file of a snapshot, and may keep its data.
type Receiver = func(path string, content worktree.Content, data []byte)

// arrivals are the files of a new checkout that were written to the staging folder while the snapshot arrived.
// A kill therefore leaves nothing among the working files that the state does not know.
type arrivals struct {
	tree    *worktree.Tree
	workers errgroup.Group
	// filling is the batch that is not with a worker yet.
	filling *batch
	batches []*batch
}

// batch is some files of one folder.
type batch struct {
	dir   string
	bytes int
	paths []string
	data  [][]byte
	files []worktree.File
}

// WhileLoading calls load, which gives the heads of a new checkout to a Receiver and then saves them. It writes their files
// meanwhile, and the next Update moves them into place. If that writing fails, Update creates the files itself, and reports why it cannot.
func (a *Applier) WhileLoading(load func(Receiver) error) error {
	w := &arrivals{tree: a.tree, filling: &batch{}}
	w.workers.SetLimit(runtime.GOMAXPROCS(0))
	defer w.workers.Wait() //nolint:errcheck // This wait is for a panic.
	err := load(w.add)
	w.handOver()
	if failure := w.workers.Wait(); failure != nil || err != nil {
		_ = a.ClearStaging() // Otherwise the next command does.
		return err
	}
	a.hooks.AtStage(feedback.StageArrived)
	a.arrived = map[string]worktree.File{}
	for _, done := range w.batches {
		for i, path := range done.paths {
			a.arrived[path] = done.files[i]
		}
	}
	return nil
}

func (w *arrivals) add(path string, content worktree.Content, data []byte) {
	dir, _ := pathset.Split(path)
	if dir == "" {
		return // Moving a file would change its stamp, and moving its folder does not.
	}
	if dir != w.filling.dir || w.filling.bytes > maxBatchBytes {
		w.handOver()
	}
	b := w.filling
	b.dir, b.bytes = dir, b.bytes+len(data)
	b.paths, b.data, b.files = append(b.paths, path), append(b.data, data), append(b.files, worktree.File{Content: content})
}

func (w *arrivals) handOver() {
	if full := w.filling; len(full.paths) > 0 {
		w.filling, w.batches = &batch{}, append(w.batches, full)
		w.workers.Go(func() error { return full.write(w.tree) })
	}
}

func (b *batch) write(tree *worktree.Tree) error {
	defer func() { b.data = nil }()
	folder, err := tree.MakeFolder(arrivalsDir + "/" + b.dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	for i, path := range b.paths {
		_, name := pathset.Split(path)
		b.files[i].Stamp, err = folder.Create(name, b.files[i].Mode, b.data[i])
		if err != nil {
			return err
		}
	}
	return nil
}

// moveArrivals moves in each top folder whose files are all among the entries to create, unless something has its name.
// It fills in made for their entries, and deletes the other folders.
func (a *Applier) moveArrivals(entries []*state.Entry, made []worktree.File) error {
	if len(a.arrived) == 0 {
		return nil
	}
	topOf := func(path string) string { return path[:max(strings.IndexByte(path, '/'), 0)] }
	unwanted := map[string]int{}
	for path := range a.arrived {
		unwanted[topOf(path)]++
	}
	for _, entry := range entries {
		if file, found := a.arrived[entry.Path]; found && file.Content == entry.Head.Content {
			unwanted[topOf(entry.Path)]--
		}
	}
	moved := map[string]bool{}
	for top, count := range unwanted {
		moved[top] = count == 0 && a.tree.Move(arrivalsDir+"/"+top, top) == nil
	}
	for i, entry := range entries {
		if moved[topOf(entry.Path)] {
			made[i] = a.arrived[entry.Path]
		}
	}
	a.arrived = nil
	return a.ClearStaging()
}
