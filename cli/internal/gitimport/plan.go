package gitimport

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/htmlindex"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
)

const (
	// maxStepBytes bounds the memory of one submit, on both sides. With
	// changeOverhead, it also bounds the number of changes.
	maxStepBytes   = 16 << 20
	changeOverhead = 256
	maxMessage     = 60_000

	attributesFile = ".gitattributes"
)

// step is one submit: a commit, or a part of one that is too large.
type step struct {
	commit  string
	message string
	time    time.Time
	changes []change
}

// change is what a commit does to one path. blob is nil for a deletion or a submodule.
type change struct {
	path string
	mode fileMode
	id   objectID
	blob *blob
	// added says that the commit before has no file there.
	added bool
}

func (c change) deletes() bool { return c.mode == modeNone }

// blob describes a file's content without holding it in memory.
type blob struct {
	size int64
	// upload is set for content that goes to LFS.
	upload *bothy.Upload
	// absent says that the source has it in LFS, and has not fetched it.
	absent bool
}

// planner turns commits into steps.
type planner struct {
	source      *source
	inlineLimit int64
	exclude     map[string]bool
	blobs       map[objectID]*blob
}

func (p *planner) plan(ctx context.Context, commits []commit, progress func(done, total int)) ([]step, error) {
	var steps []step
	var before objectID
	for i, commit := range commits {
		var changes []change
		if err := cmp.Or(ctx.Err(), p.compare("", before, commit.tree, &changes)); err != nil {
			return nil, err
		}
		steps = append(steps, split(commit, changes)...)
		before = commit.tree
		progress(i+1, len(commits))
	}
	return steps, nil
}

// compare appends the changes that lead from one tree to another.
func (p *planner) compare(folder string, before, after objectID, changes *[]change) error {
	if before == after {
		return nil
	}
	old, err := p.source.entries(before)
	if err != nil {
		return err
	}
	now, err := p.source.entries(after)
	if err != nil {
		return err
	}
	gone := make(map[string]entry, len(old))
	for _, each := range old {
		gone[each.name] = each
	}
	for _, each := range now {
		was := gone[each.name]
		delete(gone, each.name)
		if err := p.compareEntry(folder+each.name, was, each, changes); err != nil {
			return err
		}
	}
	for _, each := range old {
		if _, ok := gone[each.name]; ok {
			if err := p.compareEntry(folder+each.name, each, entry{}, changes); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *planner) compareEntry(filePath string, was, is entry, changes *[]change) (err error) {
	if was == is || p.exclude[filePath] {
		return nil
	}
	if strings.Count(filePath, "/") > pathrule.MaxDepth {
		// It will be refused, however deep it goes.
		was.mode = modeNone
		is.mode = modeSubmodule
	}
	var before, after objectID
	if was.mode == modeFolder {
		before = was.id
		was = entry{}
	}
	if is.mode == modeFolder {
		after = is.id
		is = entry{}
	}
	if was.mode != modeNone || is.mode != modeNone {
		next := change{path: filePath, mode: is.mode, id: is.id, added: was.mode == modeNone}
		if is.mode.hasContent() {
			next.blob, err = p.inspect(filePath, is.id)
			if err != nil {
				return err
			}
		}
		*changes = append(*changes, next)
	}
	return p.compare(filePath+"/", before, after, changes)
}

// inspect decides whether content goes to LFS, and hashes it if so.
func (p *planner) inspect(filePath string, id objectID) (*blob, error) {
	if known := p.blobs[id]; known != nil {
		return known, nil
	}
	content, err := p.source.openBlob(id)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	start, err := io.ReadAll(io.LimitReader(content, lfs.SniffSize))
	if err != nil {
		return nil, err
	}
	found := &blob{size: content.size}
	if pointer, ok := lfs.Parse(start); ok {
		stored := p.source.lfsPath(pointer.OID)
		info, err := os.Stat(stored)
		found = &blob{size: pointer.Size, absent: err != nil || info.Size() != pointer.Size}
		found.upload = &bothy.Upload{
			Name: filePath, Object: models.LFSObject{OID: pointer.OID, Size: pointer.Size},
			Open: func() (io.ReadCloser, error) { return os.Open(stored) },
		}
	} else if content.size > p.inlineLimit || lfs.IsBinary(start) {
		upload, err := bothy.NewUpload(filePath, func() (io.ReadCloser, error) {
			return io.NopCloser(io.MultiReader(bytes.NewReader(start), content)), nil
		})
		if err != nil {
			return nil, err
		}
		upload.Open = func() (io.ReadCloser, error) { return p.source.openBlob(id) }
		found.upload = &upload
	}
	p.blobs[id] = found
	return found, nil
}

// split returns a commit's steps: none if it changes nothing. Deletions come first, to make room.
func split(commit commit, changes []change) []step {
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(min(a.mode, 1), min(b.mode, 1)) })
	var steps []step
	var room int64
	for _, next := range changes {
		weight := int64(changeOverhead + 6*len(next.path))
		if next.blob != nil && next.blob.upload == nil {
			weight += next.blob.size
		}
		room -= weight
		if room < 0 {
			steps = append(steps, step{commit: commit.id, message: message(commit), time: commit.authored})
			room = maxStepBytes - weight
		}
		last := &steps[len(steps)-1]
		last.changes = append(last.changes, next)
	}
	for i := 1; i < len(steps); i++ {
		steps[i].message += fmt.Sprintf("\n\n(part %d)", i+1)
	}
	return steps
}

func message(commit commit) string {
	text := commit.message
	if encoding, err := htmlindex.Get(commit.encoding); err == nil {
		if decoded, err := encoding.NewDecoder().String(text); err == nil {
			text = decoded
		}
	}
	text = strings.ReplaceAll(text[:min(len(text), maxMessage)], "\x00", "")
	return cmp.Or(strings.TrimSpace(strings.ToValidUTF8(text, "\ufffd")), "(no message)")
}

// isShared reports whether a path is the top .gitignore or .gitattributes. Every
// repository starts with those, and an import keeps their lines.
func isShared(filePath string) bool {
	return pathrule.IsGitSettings(filePath) && path.Dir(filePath) == "."
}
