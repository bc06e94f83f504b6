package gitimport

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"

	"bothy.example/bothy/cli/internal/shell"
)

// source is a Git repository on disk, which is only read. Its objects must be closed.
type source struct {
	git     git
	objects *objectReader
	lfsDir  string
	// idSize is the length of the repository's ids in bytes. firstParents sets it.
	idSize int
}

func openSource(ctx context.Context, dir string) (*source, error) {
	git, err := findGit(dir)
	if err != nil {
		return nil, err
	}
	// A linked worktree shares this folder with the main one.
	commonDir, err := git.output(ctx, "rev-parse", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	storage, err := git.output(ctx, "config", "--default=", "--get", "lfs.storage")
	if err != nil {
		return nil, err
	}
	lfsDir := within(within(git.dir, commonDir), cmp.Or(storage, "lfs"))
	return &source{git: git, objects: &objectReader{git: git, ctx: ctx}, lfsDir: lfsDir}, nil
}

// within makes a path absolute, if it is relative to dir.
func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// resolve finds the commit that a branch, a tag or an id names.
func (s *source) resolve(ctx context.Context, ref string) (string, error) {
	command, complaints := s.git.command(ctx, "rev-parse", "--quiet", "--verify", ref+"^{commit}")
	output, err := command.Output()
	id := strings.TrimSpace(string(output))
	if raw, notHex := hex.DecodeString(id); err == nil && notHex == nil {
		s.idSize = len(raw)
		return id, nil
	}
	failure := shell.Failf("%s names no commit in %s", ref, s.git.dir)
	if _, exited := errors.AsType[*exec.ExitError](err); exited && complaints.Len() > 0 {
		failure.Detail += ": " + reason(complaints, err)
	}
	return "", cmp.Or(ctx.Err(), error(failure.WithHint("Commit something first, or name a branch or tag with --ref.")))
}

// firstParents returns the line of commits that leads to ref, oldest first. Git follows
// it, so that replacements, grafts and a shallow clone's end count as they do in git log.
func (s *source) firstParents(ctx context.Context, ref string) ([]commit, error) {
	tip, err := s.resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	ids, err := s.git.output(ctx, "rev-list", "--first-parent", "--reverse", tip, "--")
	if err != nil {
		return nil, err
	}
	var line []commit
	for id := range strings.SplitSeq(ids, "\n") {
		commit, err := s.commit(id)
		if err != nil {
			return nil, err
		}
		line = append(line, commit)
	}
	return line, nil
}

// name spells an id as Git does.
func (s *source) name(id objectID) string { return hex.EncodeToString(id[:s.idSize]) }

// openBlob may be called from any goroutine.
func (s *source) openBlob(id objectID) (*object, error) { return s.objects.open(blobKind, s.name(id)) }

// lfsPath is where Git LFS keeps an object.
func (s *source) lfsPath(oid string) string {
	return filepath.Join(s.lfsDir, "objects", oid[:2], oid[2:4], oid)
}
