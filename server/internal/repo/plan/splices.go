package plan

import (
	"cmp"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/splice"
	"bothy.example/bothy/server/internal/problem"
)

// withWholePuts returns a submission's changes, with the whole new file in each put that sent only a part.
// The bases must have been checked.
func (w *workspace) withWholePuts(submission models.Submission) ([]models.Change, error) {
	if !slices.ContainsFunc(submission.Changes, func(change models.Change) bool { return change.Keep != nil }) {
		return submission.Changes, nil
	}
	changes := slices.Clone(submission.Changes)
	for i, change := range changes {
		var err error
		changes[i], err = w.wholePut(change, cmp.Or(change.Base, submission.Base))
		if err != nil {
			return nil, err
		}
	}
	return changes, nil
}

func (w *workspace) wholePut(change models.Change, base *int64) (models.Change, error) {
	if change.Keep == nil {
		return change, nil
	}
	refuse := func(cause string) error {
		return problem.New(problem.InvalidRequest, `the put of %.300q has "keep", but in version %d %s`, change.Path, *base, cause).
			WithHint(`Nothing was changed. Send the whole file, without "keep".`)
	}
	entry, err := w.Objects.Lookup(w.History.Tree(*base), change.Path)
	if err != nil || !entry.IsFile() {
		return change, cmp.Or(err, refuse("there is no such file"))
	}
	kept := splice.Kept{Start: change.Keep.Start, End: change.Keep.End}
	switch info, err := w.Objects.Stat(entry.ID); {
	case err != nil:
		return change, err
	case info.InLFS():
		return change, refuse("that file is in LFS")
	case !kept.Fits(info.Size):
		return change, refuse("that file is too short")
	default:
		if err := w.hold(info.Size); err != nil {
			return change, err
		}
	}
	earlier, err := w.Objects.Blob(entry.ID)
	if err != nil {
		return change, err
	}
	whole := kept.Apply(earlier, Content(change))
	if lfs.PointerTo(whole).OID != change.Keep.SHA256 {
		return change, refuse(`that file has other bytes, since the result does not match "sha256"`)
	}
	change.Keep, change.Text, change.Base64 = nil, nil, &whole
	return change, nil
}
