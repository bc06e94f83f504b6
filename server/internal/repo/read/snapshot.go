package read

import (
	"context"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/internal/splice"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

const (
	// streamBytes is the memory of one stream's compressor.
	streamBytes = 2 << 20
	// differenceBytes is the memory of one listed difference, apart from its path.
	differenceBytes = 128
)

// SnapshotRequest asks for a version, or for how it differs from one that the client has.
type SnapshotRequest struct {
	From     *int64
	FromTree string
	RepoID   string
	Scopes   []string
	// Splices allows a long file to be sent as the part that differs from version From.
	Splices bool
}

// Stream writes a reply's body. It refuses the request, if at all, before its first write.
type Stream func(io.Writer) error

// Snapshot returns the stream behind checkout and sync.
func (r *Reader) Snapshot(ctx context.Context, request SnapshotRequest) (Stream, error) {
	if err := r.state.CheckIdentity(r.grant.Repo, request.RepoID); err != nil {
		return nil, err
	}
	if request.From != nil {
		if err := r.history.CheckKnown(r.state.HeadState, *request.From, request.FromTree); err != nil {
			return nil, err
		}
	}
	header, err := r.snapshotHeader()
	if err != nil {
		return nil, err
	}
	header.From = request.From
	scopes := make(scopes, len(request.Scopes))
	for i, scope := range request.Scopes {
		scopes[i] = pathrule.Clean(scope)
	}
	stream := func(w io.Writer) error { return r.writeSnapshot(w, header, scopes, request.Splices) }
	reserve := func() error { return r.holdForSnapshot(ctx, header.From, scopes) }
	if request.From == nil && len(scopes) == 0 && r.scope == nil && r.Version == r.state.Version && r.state.Usage.TreeBytes <= maxSharedSnapshot {
		return r.service.snapshots.shared(header, r.state.Usage.TreeBytes+differenceBytes*r.state.Usage.Files, reserve, stream), nil
	}
	return stream, reserve()
}

// holdForSnapshot waits for the memory that a stream needs: for its list of files, and for the largest of them.
// The list is made again afterwards, so that a request which waits holds nothing.
func (r *Reader) holdForSnapshot(ctx context.Context, from *int64, scopes scopes) error {
	var listed, largest int64
	err := budget.Work(ctx, budget.Listing, func(context.Context) error {
		differences, err := r.differencesFrom(from, scopes)
		for _, d := range differences {
			listed += differenceBytes + int64(len(d.Path))
			if d.After.Exists() && err == nil {
				var size int64
				size, err = r.bytesToSend(d)
				largest = max(largest, size)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return budget.Hold(ctx, streamBytes+listed+largest)
}

// bytesToSend is the memory that sending one file takes. A splice needs the earlier version too.
func (r *Reader) bytesToSend(d gitstore.Difference) (int64, error) {
	size, err := r.objects.Size(d.After.ID)
	if err != nil || !d.Before.IsFile() || size < splice.MinSize {
		return size, err
	}
	earlier, err := r.objects.Size(d.Before.ID)
	return size + earlier, err
}

func (r *Reader) snapshotHeader() (snapshot.Header, error) {
	if _, err := r.treeAt(r.Version); err != nil {
		return snapshot.Header{}, err
	}
	keepBoth, err := r.shownPatterns(r.rules.KeepBoth)
	if err != nil {
		return snapshot.Header{}, err
	}
	commit := r.state.Commit
	if r.Version != r.state.Version {
		entry, err := r.history.Entry(r.Version)
		if err == nil {
			commit, err = r.commitOf(entry)
		}
		if err != nil {
			return snapshot.Header{}, err
		}
	}
	return snapshot.Header{
		RepoID: r.grant.Repo.ID, Epoch: r.state.Epoch, Version: r.Version, Commit: commit.String(), Tree: r.history.ShownTree(r.Version).String(), ReadPaths: r.scope.Paths(),
		MaxInlineBytes: r.state.Contract.MaxInlineBytes, KeepBoth: keepBoth, ExtractorVersion: artifact.ExtractorsVersion(),
	}, nil
}

func (r *Reader) writeSnapshot(w io.Writer, header snapshot.Header, scopes scopes, splices bool) error {
	differences, err := r.differencesFrom(header.From, scopes)
	if err != nil {
		return err
	}
	stream, err := snapshot.NewWriter(w, header)
	if err != nil {
		return err
	}
	for _, deletions := range []bool{true, false} {
		for _, d := range differences {
			if d.After.Exists() == deletions {
				continue
			}
			if err := r.addToSnapshot(stream, d, header.From != nil, splices); err != nil {
				return err
			}
		}
	}
	return stream.Close()
}

func (r *Reader) addToSnapshot(stream *snapshot.Writer, d gitstore.Difference, withAuthor, splices bool) error {
	file := snapshot.File{Path: d.Path, Deleted: !d.After.Exists()}
	if withAuthor {
		if by := r.history.ChangedBy(d.Path, r.Version); by != nil {
			file.By = &snapshot.Author{Version: by.Version, User: by.User, Agent: by.Agent, Run: by.Run}
		}
	}
	if file.Deleted {
		return stream.Add(file, nil)
	}
	content, err := r.objects.Blob(d.After.ID)
	if err != nil {
		return err
	}
	file.Blob, file.Mode = d.After.ID.String(), modeName(d.After.Mode)
	if splices && d.Before.IsFile() && len(content) >= splice.MinSize {
		earlier, err := r.objects.Blob(d.Before.ID)
		if err != nil {
			return err
		}
		file.Keep = splice.Between(earlier, content)
	}
	return stream.Add(file, content)
}

func modeName(mode gitstore.Mode) string {
	switch mode {
	case gitstore.Executable:
		return snapshot.ModeExecutable
	case gitstore.Symlink:
		return snapshot.ModeSymlink
	}
	return snapshot.ModeFile
}

func (r *Reader) differencesFrom(from *int64, scopes scopes) (differences []gitstore.Difference, err error) {
	var before gitstore.ID
	after := r.history.Tree(r.Version)
	if from != nil && *from < r.state.Oldest {
		return r.touchedSince(*from, scopes)
	} else if from != nil {
		before = r.history.Tree(*from)
	}
	err = r.objects.Diff(before, after, func(d gitstore.Difference) error {
		switch {
		case d.IsFolder() && !scopes.reach(d.Path):
			return fs.SkipDir
		case !d.IsFolder() && scopes.include(d.Path):
			differences = append(differences, d)
		}
		return nil
	})
	return differences, err
}

// touchedSince replaces a diff when the older version has been compacted. The journal still lists the paths that changed.
func (r *Reader) touchedSince(from int64, scopes scopes) ([]gitstore.Difference, error) {
	paths, err := r.history.ChangedPaths(from, r.Version, math.MaxInt)
	if err != nil {
		return nil, err
	}
	var differences []gitstore.Difference
	for _, touched := range paths {
		if !scopes.include(touched) {
			continue
		}
		entry, err := r.objects.Lookup(r.history.Tree(r.Version), touched)
		if err != nil {
			return nil, err
		}
		if entry.IsFolder() {
			entry = gitstore.Entry{}
		}
		differences = append(differences, gitstore.Difference{Path: touched, After: entry})
	}
	return differences, nil
}

// scopes are the folders or files of a partial checkout. None means all.
type scopes []string

func (s scopes) reach(folder string) bool {
	return len(s) == 0 || slices.ContainsFunc(s, func(scope string) bool { return pathrule.Within(folder, scope) || pathrule.Within(scope, folder) })
}

func (s scopes) include(filePath string) bool {
	if path.Base(filePath) == ".gitignore" {
		return s.reach(contract.FolderOf(filePath))
	}
	return len(s) == 0 || slices.ContainsFunc(s, func(scope string) bool { return pathrule.Within(filePath, scope) })
}
