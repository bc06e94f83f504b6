package send

import (
	"bytes"
	"io"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/lfs"
)

// putMergedOffice is for a workbook or a Word file that could not be updated to its head, because an office program has it open.
// The merge is sent, and the working file becomes the base. The server never gets that, so it is kept here.
func (b *builder) putMergedOffice(e *state.Entry) (*operation, state.SyncState, error) {
	merged, err := b.office.Merge(e.Path, decide.Inputs(*e), "")
	if err != nil {
		return nil, state.SyncState{}, err
	} else if merged.Conflict != nil || merged.Disk.Content != e.Disk.Content {
		return nil, state.SyncState{}, feedback.InUse(b.show(e.Path))
	} else if merged.KeptBoth {
		b.keptBoth = append(b.keptBoth, e.Path)
	}
	pointer := lfs.PointerTo(merged.Content)
	object := &lfsObject{OID: pointer.OID, Size: pointer.Size}
	b.uploads = append(b.uploads, bothy.Upload{Name: e.Path, Object: object.toAPI(), Open: func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(merged.Content)), nil
	}})
	base, err := b.store.Add(e.Disk.Content, merged.Mine)
	return &operation{Op: opPut, Path: e.Path, LFS: object, Mode: changedMode(e)}, state.SyncState{Base: base}, err
}
