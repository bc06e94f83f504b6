package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/officeapi"
)

// Office opens Office files. Only planning outside the queue has it.
type Office struct {
	Do      func(office.Job) (office.Answer, error)
	OpenLFS func(lfs.Pointer) (io.ReadCloser, error)
	// Store puts a file that a job made in the LFS store.
	Store func(content []byte) error
	// Fail is told of each error that planning in the queue would not meet again.
	Fail func(error)
}

// UnrehearsedError ends planning in the queue, which met work on an Office file that the Memo lacks.
type UnrehearsedError struct{ Path string }

func (e UnrehearsedError) Error() string {
	return fmt.Sprintf("%q must be worked on outside the queue", e.Path)
}

// officeAnswer is what a job gave. A new file is a pointer to content that the Memo holds.
type officeAnswer struct {
	office.Answer
	made lfs.Pointer
	// unreadable says why the job could not be done.
	unreadable string
}

// madeFile is an Office file that a job made. It is stored only if a plan ends up naming it.
type madeFile struct {
	content  []byte
	isStored bool
}

func (a officeAnswer) file(mode gitstore.Mode) file { return gitstore.NewFile(mode, a.made.Bytes()) }

// doOffice does a job on some files, or recalls its answer.
func (w *workspace) doOffice(path string, job office.Job, files ...file) (officeAnswer, error) {
	job.Kind = office.KindOf(path)
	var names []string
	for _, f := range files {
		source, name, err := w.officeFile(f)
		if err != nil {
			return officeAnswer{}, err
		}
		job.Files, names = append(job.Files, source), append(names, name)
	}
	encoded, err := json.Marshal([]any{job, names})
	key := sha256.Sum256(encoded)
	if known, found := w.Memo.office[key]; found || err != nil {
		return known, err
	} else if w.Office == nil {
		return officeAnswer{}, UnrehearsedError{path}
	}
	answer, err := w.Office.Do(job)
	done := officeAnswer{Answer: answer}
	if reason, ok := errors.AsType[office.UnreadableError](err); ok {
		done.unreadable = string(reason)
		err = nil
	}
	w.Memo.madeBytes += len(answer.Result.Content)
	if w.Memo.madeBytes > maxHeldBytes {
		err = problem.New(problem.TooLarge, "the Office files that this write merges or edits hold more than %d MiB", maxHeldBytes>>20).WithHint(submitInParts)
	}
	if err != nil {
		w.Office.Fail(err)
		return done, err
	}
	if content := answer.Result.Content; content != nil {
		done.made = lfs.PointerTo(content)
		w.Memo.made[done.made] = cmp.Or(w.Memo.made[done.made], &madeFile{content: content})
	}
	w.Memo.office[key] = done
	return done, nil
}

// officeFile returns a file's real content, and a name that is equal for equal content.
func (w *workspace) officeFile(f file) (office.File, string, error) {
	info, err := w.stat(f)
	if err != nil || !info.InLFS() {
		content, readErr := w.content(f)
		return office.InMemory(content), gitstore.BlobID(content).String(), cmp.Or(err, readErr)
	}
	if made := w.Memo.made[info.Pointer]; made != nil {
		return office.InMemory(made.content), info.Pointer.OID, nil
	}
	return office.File{Size: info.Pointer.Size, Open: func() (io.ReadCloser, error) { return w.Office.OpenLFS(info.Pointer) }}, info.Pointer.OID, nil
}

// storeMade stores the Office files that jobs made and that the tree now names.
func (w *workspace) storeMade() error {
	if len(w.Memo.made) == 0 {
		return nil
	}
	for path := range w.touched {
		found, err := w.editor.Get(path)
		if err != nil {
			return err
		}
		pointer, _ := lfs.Parse(found.Content)
		made := w.Memo.made[pointer]
		if made == nil || made.isStored {
			continue
		} else if w.Office == nil {
			return UnrehearsedError{path}
		}
		err = contract.Refusal(w.State.Contract.CheckObject(path, pointer.Size)...)
		if err == nil {
			err = w.Office.Store(made.content)
		}
		if err != nil {
			w.Office.Fail(err)
			return err
		}
		made.isStored = true
	}
	return nil
}

// mergeOffice completes a merge of workbooks or Word files.
func (w *workspace) mergeOffice(m mergedFile, mode gitstore.Mode) (mergedFile, error) {
	answer, err := w.doOffice(m.path, office.Job{Op: office.OpMerge, Choices: m.choices}, m.seen, m.current, m.mine)
	if answer.unreadable != "" {
		answer.Result = office.Result{Conflict: office.Binary, Why: answer.unreadable}
	}
	m.office, m.Conflict, m.file = &answer.Result, answer.Result.Conflict, answer.file(mode)
	w.merged[m.path] = true
	if answer.Result.KeptBoth {
		w.keptBoth[m.path] = true
	}
	return m, err
}

func (w *workspace) officeConflict(m mergedFile) error {
	if err := w.conflict(m.path, m.Conflict, m.office.Explain(), m.mine); err != nil || len(w.conflicts) > maxConflictsShown {
		return err
	}
	found := &w.conflicts[len(w.conflicts)-1]
	base, err := w.side(m.seen)
	found.Base, found.Places, found.MorePlaces = &base, officeapi.Places(m.office.Places), m.office.MorePlaces
	return err
}

// editOffice sets a workbook's cells or replaces a Word file's text. It edits what the author saw, and merges that as a put would.
func (s submit) editOffice(change models.Change, t target) error {
	edit, edited := officeapi.Edit(change), t.seen
	edit.Blind = change.Base == nil && !t.seen.Exists()
	if edit.Blind || !t.seen.Exists() && change.Op == models.ChangeOpEdit {
		edited = t.current
	} else if !t.seen.Exists() {
		return s.conflict(t.path, "not_in_base", fmt.Sprintf("did not exist in version %d, the change's base", *change.Base), file{})
	}
	answer, err := s.doOffice(t.path, office.Job{Op: office.OpEdit, Edit: edit}, edited)
	switch result := answer.Result; {
	case err != nil:
		return err
	case answer.unreadable != "" || result.Conflict == office.Invalid:
		return problem.New(problem.InvalidRequest, "%q cannot be changed in place: %s", t.path, cmp.Or(answer.unreadable, result.Why)).
			WithHint("Nothing was changed. Correct the change, or replace the whole file with a put.")
	case result.Conflict == office.NoBase:
		return s.conflict(t.path, result.Conflict, `was not changed: `+result.Why+`, and without a "base" nothing shows that you have read it`, file{})
	case result.Conflict != "":
		return s.officeMismatch(change, t, result.Why)
	}
	mine := answer.file(edited.Mode)
	if !t.seen.Exists() {
		_, err = s.set(t.path, mine)
		return err
	}
	merged, err := s.threeWay(t, mine, change.Choices)
	if err != nil {
		return err
	} else if merged.Conflict != "" {
		return s.mergeConflict(merged, change.Base)
	}
	if merged.office != nil && change.Op == models.ChangeOpEdit && len(change.Choices) == 0 {
		// Two agents that claim one task make the same edit, and the second must not be told that it succeeded.
		effect, err := s.doOffice(t.path, office.Job{Op: office.OpCompare}, t.current, merged.file)
		if err != nil {
			return err
		} else if len(effect.Comparison.Changes) == 0 && change.Old != *change.New {
			return s.mismatch(t.path, office.NoMatch, `no longer has the "old" text: someone has changed it`, change)
		}
	}
	if isLost, err := s.lacksIdleEdits(t.path, merged.file, answer.Result.Idle); err != nil {
		return err
	} else if isLost {
		return s.conflict(t.path, office.BothEdited, "has been changed since the base, in or around a cell that this change sets to what it was", file{})
	}
	s.record(change.Path, t, mine)
	_, err = s.set(t.path, merged.file)
	return err
}

// lacksIdleEdits is for the edits that changed nothing in the base. A merge cannot see them, so it keeps what others have put there.
func (s submit) lacksIdleEdits(path string, merged file, idle []office.CellEdit) (bool, error) {
	if len(idle) == 0 {
		return false, nil
	}
	again, err := s.doOffice(path, office.Job{Op: office.OpEdit, Edit: office.Edit{Cells: idle}}, merged)
	return len(again.Result.Idle) < len(idle), err
}

// officeMismatch tells an edit whose old text is only in the head from one whose old text is nowhere.
func (s submit) officeMismatch(change models.Change, t target, why string) error {
	inHead, err := s.doOffice(t.path, office.Job{Op: office.OpEdit, Edit: officeapi.Edit(change)}, t.current)
	if err != nil {
		return err
	} else if inHead.Result.Content != nil && change.Base != nil {
		return s.mismatch(t.path, "not_in_base", fmt.Sprintf(`has the "old" text once now, but not in version %d, the edit's base`, *change.Base), change)
	}
	return s.mismatch(t.path, office.NoMatch, "was not changed: "+why, change)
}
