// Package remote has the server merge and compare Office files, which a checkout cannot open.
package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/office"
)

// Office asks the server about the Office files of a locked checkout, for the length of one command.
type Office struct {
	ctx     context.Context //nolint:containedctx // It is the command's, and its callers do no other I/O that can be cancelled.
	tree    *worktree.Tree
	store   *state.Store
	connect func() (*bothy.Client, error)
	// last saves sending a file again when a command looks at it twice.
	last struct {
		question string
		merge    Merge
	}
}

// New returns an Office, which calls connect whenever it needs the server.
func New(ctx context.Context, tree *worktree.Tree, store *state.Store, connect func() (*bothy.Client, error)) *Office {
	return &Office{ctx: ctx, tree: tree, store: store, connect: connect}
}

// CanMerge reports whether both sides have changed a workbook or a Word file whose real content is on disk.
func CanMerge(e state.Entry) bool {
	return office.KindOf(e.Path).Merges() && e.DisplacedTo == "" && !e.Disk.Pointer && (!e.Base.Pointer || e.HadContent) &&
		AreFiles(e.Base.Content, e.Head.Content, e.Disk.Content)
}

// AreFiles reports whether some contents all exist, and none is a link.
func AreFiles(contents ...worktree.Content) bool {
	for _, content := range contents {
		if !content.Exists() || content.Mode == worktree.Symlink {
			return false
		}
	}
	return true
}

// Merge is what the server made of a working file.
type Merge struct {
	// Disk is the working file as it was read, and Mine its bytes.
	Disk worktree.File
	Mine []byte
	// Content is the merged file, unless there is a Conflict.
	Content  []byte
	KeptBoth bool
	Conflict *models.PathConflict
}

func unmergeable(why string) *models.PathConflict {
	return &models.PathConflict{Reason: office.Binary, Message: office.Result{Why: why}.Explain()}
}

func (o *Office) repo() (*bothy.Repo, error) {
	client, err := o.connect()
	if err != nil {
		return nil, err
	}
	return client.Repo(o.store.Project, o.store.Repo), nil
}

func (o *Office) fileOf(blob state.Blob) (models.OfficeFile, error) {
	if blob.Pointer {
		return models.OfficeFile{LFS: &models.LFSObject{OID: blob.Sum.String(), Size: blob.Size}}, nil
	}
	content, err := o.store.Bytes(blob)
	return models.OfficeFile{Base64: content}, err
}

// Merge merges a working file with the changes from a base to theirs. others is the side to take at the places that the inputs' choices lack, or "".
func (o *Office) Merge(path string, inputs state.MergeInputs, others office.Side) (m Merge, err error) {
	if m.Disk, m.Mine, err = o.tree.Read(path, office.MaxFileBytes); err != nil {
		return m, err
	} else if m.Disk.Size > office.MaxFileBytes {
		m.Conflict = unmergeable(fmt.Sprintf("it is larger than %d MiB", office.MaxFileBytes>>20))
		return m, nil
	} else if len(m.Mine) == 0 || inputs.Base.Size == 0 || inputs.Theirs.Size == 0 || m.Disk.Pointer {
		m.Conflict = unmergeable("one side is empty")
		return m, nil
	}
	question, err := json.Marshal([]any{path, m.Disk.Sum, inputs, others})
	if err != nil || string(question) == o.last.question {
		o.last.merge.Disk = m.Disk
		return o.last.merge, err
	}
	result, err := o.askToMerge(models.MergeRequest{Path: path, Mine: models.OfficeFile{Base64: m.Mine}, Choices: inputs.Choices, Others: string(others)}, inputs)
	if bothy.HasCode(err, bothy.CodeTooLarge) {
		result.Conflict = unmergeable("its versions are too large to send together")
	} else if err != nil {
		return m, fmt.Errorf("merge %s: %w", path, err)
	}
	m.Content, m.KeptBoth, m.Conflict = result.Base64, result.KeptBoth, result.Conflict
	o.last.question, o.last.merge = string(question), m
	return m, nil
}

func (o *Office) askToMerge(request models.MergeRequest, inputs state.MergeInputs) (result models.MergeResult, err error) {
	if request.Base, err = o.fileOf(inputs.Base); err != nil {
		return result, err
	} else if request.Theirs, err = o.fileOf(inputs.Theirs); err != nil {
		return result, err
	}
	repo, err := o.repo()
	if err != nil {
		return result, err
	}
	return repo.MergeFiles(o.ctx, request)
}

// Compare compares an earlier content with a later one or, if that is nil, with the working file.
func (o *Office) Compare(path string, before state.Blob, after *state.Blob) (diff models.FileDiff, err error) {
	request := models.CompareRequest{Path: path}
	if after != nil {
		request.After, err = o.fileOf(*after)
	} else {
		_, request.After.Base64, err = o.tree.Read(path, office.MaxFileBytes)
	}
	if err != nil {
		return diff, err
	} else if request.After.LFS == nil && len(request.After.Base64) == 0 || before.Size == 0 {
		return models.FileDiff{Kind: "binary"}, nil
	} else if request.Before, err = o.fileOf(before); err != nil {
		return diff, err
	}
	repo, err := o.repo()
	if err != nil {
		return diff, err
	}
	return repo.CompareFiles(o.ctx, request)
}

// TakesBack reports whether a working file has nothing of what a refresh brought, lacks some of it, and has other edits too.
func (o *Office) TakesBack(path string, refresh state.Refresh) (bool, error) {
	var found [3][]models.DocumentChange
	for i, pair := range []struct {
		before state.Blob
		after  *state.Blob
	}{{refresh.Before, &refresh.After}, {refresh.Before, nil}, {refresh.After, nil}} {
		diff, err := o.Compare(path, pair.before, pair.after)
		if bothy.HasCode(err, bothy.CodeTooLarge) {
			return false, nil
		}
		// An edit that was waiting to be sent is another edit too.
		if found[i] = diff.Changes; err != nil || diff.Kind == "binary" || len(found[i]) == 0 && (i != 1 || !refresh.Unsent) {
			return false, err
		}
	}
	brought, sinceBefore, sinceAfter := found[0], found[1], found[2]
	if len(sinceAfter) == len(brought)+len(sinceBefore) {
		return true, nil
	}
	// The save's own edits may be in some of the same places. Rows may have moved, so only the texts count.
	has := func(changes []models.DocumentChange, before, after string) bool {
		return slices.ContainsFunc(changes, func(c models.DocumentChange) bool { return c.Before == before && c.After == after })
	}
	isKept := slices.ContainsFunc(brought, func(c models.DocumentChange) bool { return has(sinceBefore, c.Before, c.After) })
	return !isKept && slices.ContainsFunc(brought, func(c models.DocumentChange) bool { return has(sinceAfter, c.After, c.Before) }), nil
}
