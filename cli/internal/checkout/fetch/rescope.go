package fetch

import (
	"context"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
)

// followNewTrees is for when the server does not recognise the checkout's tree id, which holds only for one set of read paths and until a purge.
// If either explains that, it fetches the heads anew, and reports true. The bases stay, so the difference is merged like anyone's change.
func (f *Fetcher) followNewTrees(ctx context.Context) (followed bool, _ error) {
	probe := models.GetSnapshotParams{RepoID: new(f.store.RepoID), Path: &[]string{".gitignore"}}
	header, _, err := f.download(ctx, probe, func(string) bool { return false })
	purged := header.Epoch > f.store.Epoch
	if err != nil || !purged && slices.Equal(header.ReadPaths, f.store.ReadPaths) || header.Version < max(f.store.Version, f.store.Landed) {
		return false, err
	}
	params := WholeSnapshot(f.store.Only)
	params.RepoID, params.Version = probe.RepoID, new(f.store.Version)
	header, heads, err := f.download(ctx, params, f.store.Scope().Needs)
	if bothy.HasCode(err, bothy.CodeVersionCompacted) {
		params.Version = nil
		header, heads, err = f.download(ctx, params, f.store.Scope().Needs)
	}
	if err != nil || !purged && header.Version == f.store.Version && !f.agrees(heads, pathrule.NewScope(header.ReadPaths)) {
		return false, err
	}
	found := make(map[string]bool, len(heads))
	for _, head := range heads {
		found[head.path] = true
	}
	for _, entry := range f.store.All() {
		if entry.Head.Exists() && !found[entry.Path] {
			f.store.SetHead(entry.Path, state.Blob{}, nil)
		}
	}
	f.moveTo(header, heads)
	f.store.LandedTree = ""
	f.store.DocumentsChanged = true
	return true, f.commit()
}

// agrees compares the heads with a snapshot of the same version, wherever both sets of read paths reach. It stands in for the tree id.
func (f *Fetcher) agrees(heads []newHead, now *pathrule.Scope) bool {
	before, unmatched := f.store.Readable(), 0
	for _, entry := range f.store.All() {
		if entry.Head.Exists() && before.Shows(entry.Path) && now.Shows(entry.Path) {
			unmatched++
		}
	}
	for _, head := range heads {
		if !before.Shows(head.path) {
			continue
		}
		if !f.store.Peek(head.path).Head.Same(head.blob.Content) {
			return false
		}
		unmatched--
	}
	return unmatched == 0
}
