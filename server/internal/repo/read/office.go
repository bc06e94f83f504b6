package read

import (
	"context"
	"errors"
	"fmt"
	"io"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/officeapi"
)

// officeKey names an answer by the files' content, so that a moved file or a later version shares it.
type officeKey struct {
	kind          office.Kind
	before, after gitstore.ID
}

// officeKind returns "" unless all the files are Office files of one kind.
func officeKind(files ...listedFile) office.Kind {
	kind := office.KindOf(files[0].path)
	for _, file := range files {
		if !file.entry.IsFile() || file.entry.Mode == gitstore.Symlink || office.KindOf(file.path) != kind {
			return ""
		}
	}
	return kind
}

// doOffice does a job on some files of the repository. If one of them is the reason that it cannot, unreadable says why.
func (r *Reader) doOffice(ctx context.Context, job office.Job, files ...listedFile) (answer office.Answer, unreadable string, err error) {
	for _, file := range files {
		job.Kind = office.KindOf(file.path)
		job.Files = append(job.Files, office.File{Size: file.info.RealSize(), Open: func() (io.ReadCloser, error) { return r.openRaw(ctx, file) }})
	}
	answer, err = r.service.office(ctx, job)
	if reason, ok := errors.AsType[office.UnreadableError](err); ok {
		return answer, string(reason), nil
	}
	return answer, "", err
}

// compareOffice completes a diff by cells, paragraphs or slides, or says why it cannot.
func (r *Reader) compareOffice(ctx context.Context, item *models.FileDiff, before, after listedFile) (unreadable string, _ error) {
	key := officeKey{officeKind(after), before.entry.ID, after.entry.ID}
	found, cached := r.service.comparisons.Get(key)
	if !cached {
		answer, unreadable, err := r.doOffice(ctx, office.Job{Op: office.OpCompare}, before, after)
		if unreadable != "" || err != nil {
			return unreadable, err
		}
		found = answer.Comparison
		r.service.comparisons.Add(key, found, found.Size())
	}
	officeapi.Describe(item, found, maxFilePatch)
	return "", nil
}

// Cells lists a workbook's exact values and formulas.
func (r *Reader) Cells(ctx context.Context, path, cellRange string) (models.SheetCellPage, error) {
	page := models.SheetCellPage{Version: r.Version, Items: []models.SheetCell{}}
	file, err := r.findFile(r.resolve(path))
	if err != nil {
		return page, err
	} else if officeKind(file) != office.Workbook {
		return page, problem.New(problem.InvalidRequest, "%q is not an xlsx workbook", file.path).WithHint("Read the file itself, or its parsed text.")
	}
	answer, unreadable, err := r.doOffice(ctx, office.Job{Op: office.OpCells, Query: office.CellQuery{Range: cellRange, Skip: int(r.cursor.Number), Limit: r.limit}}, file)
	if err != nil {
		return page, err
	} else if unreadable != "" {
		return page, problem.New(problem.InvalidRequest, "the cells of %q cannot be listed: %s", file.path, unreadable).WithHint("Read its parsed text, or download it.")
	} else if answer.Cells.Invalid != "" {
		return page, problem.New(problem.InvalidRequest, "in %q, %s", file.path, answer.Cells.Invalid).WithHint("Leave the range out to list every cell.")
	}
	for _, c := range answer.Cells.Cells {
		page.Items = append(page.Items, models.SheetCell{Sheet: c.Sheet, Cell: c.Name, Type: c.Type, Value: c.Value, Formula: c.Formula, Shown: c.Shown, Line: c.Line})
	}
	for _, s := range answer.Cells.Sheets {
		page.Sheets = append(page.Sheets, models.Sheet{Name: s.Name, Rows: s.Rows, Columns: s.Columns, Hidden: s.Hidden})
	}
	if answer.Cells.More {
		page.Next = r.next("", r.cursor.Number+int64(len(page.Items)))
	}
	return page, nil
}

// CompareFiles compares two Office files that the caller sends or names.
func (r *Reader) CompareFiles(ctx context.Context, request models.CompareRequest) (models.FileDiff, error) {
	item := models.FileDiff{Op: "modify", Path: request.Path, Kind: kindBinary}
	answer, unreadable, err := r.doOnGiven(ctx, office.Job{Op: office.OpCompare}, request.Path, request.Before, request.After)
	if unreadable != "" {
		item.Note = "it cannot be compared: " + unreadable
	} else if err == nil {
		officeapi.Describe(&item, answer.Comparison, maxFilePatch)
	}
	return item, err
}

// MergeFiles merges Office files that the caller sends or names, and stores nothing.
func (r *Reader) MergeFiles(ctx context.Context, request models.MergeRequest) (models.MergeResult, error) {
	if cause := officeapi.MalformedChoices(request.Choices, request.Others); cause != "" {
		return models.MergeResult{}, problem.New(problem.InvalidRequest, "%s", cause).WithHint("See MergeRequest in /openapi.yaml.").WithFacts(models.Problem{SeeSpec: true})
	}
	job := office.Job{Op: office.OpMerge, Choices: officeapi.Choices(request.Choices, request.Others)}
	answer, unreadable, err := r.doOnGiven(ctx, job, request.Path, request.Base, request.Theirs, request.Mine)
	result := answer.Result
	if unreadable != "" {
		result = office.Result{Conflict: office.Binary, Why: unreadable}
	}
	if result.Conflict == "" {
		return models.MergeResult{Base64: result.Content, KeptBoth: result.KeptBoth}, err
	}
	return models.MergeResult{Conflict: &models.PathConflict{
		Path: request.Path, Reason: result.Conflict, Message: fmt.Sprintf("%q %s", request.Path, result.Explain()),
		Mine: models.ConflictSide{Exists: true}, Theirs: models.ConflictSide{Exists: true}, Places: officeapi.Places(result.Places), MorePlaces: result.MorePlaces,
	}}, nil
}

func (r *Reader) doOnGiven(ctx context.Context, job office.Job, path string, given ...models.OfficeFile) (answer office.Answer, unreadable string, err error) {
	if job.Kind = office.KindOf(path); job.Kind == "" {
		return answer, "", problem.New(problem.InvalidRequest, "%.300q is not the name of an xlsx, docx or pptx file", path).WithHint("Give the file's own path.")
	}
	for _, file := range given {
		if (file.LFS == nil) == (file.Base64 == nil) || file.LFS != nil && !lfs.ValidOID(file.LFS.OID) {
			return answer, "", problem.New(problem.InvalidRequest, `each file needs either "base64", or "lfs" with a SHA-256 in lower-case hex`).
				WithHint("See OfficeFile in /openapi.yaml.").WithFacts(models.Problem{SeeSpec: true})
		} else if file.LFS == nil {
			job.Files = append(job.Files, office.InMemory(file.Base64))
			continue
		}
		pointer := lfs.Pointer{OID: file.LFS.OID, Size: file.LFS.Size}
		job.Files = append(job.Files, office.File{Size: pointer.Size, Open: func() (io.ReadCloser, error) { return r.openByHash(ctx, pointer) }})
	}
	answer, err = r.service.office(ctx, job)
	if reason, ok := errors.AsType[office.UnreadableError](err); ok {
		return answer, string(reason), nil
	}
	return answer, "", err
}

// openByHash opens an object that the caller could download. A writer who may read everything can also open an upload that no
// version names, such as its own side of a merge, since it could submit that.
func (r *Reader) openByHash(ctx context.Context, pointer lfs.Pointer) (io.ReadCloser, error) {
	const missing = office.UnreadableError("the server no longer has the version that it was made from")
	named, err := r.service.named(r.repository, r.grant, []lfs.Pointer{pointer})
	if err != nil {
		return nil, err
	} else if !named(pointer) && (r.grant.Scope() != nil || r.grant.CheckWrite() != nil) {
		return nil, missing
	}
	content, err := r.service.lfs.OpenChecked(ctx, r.grant.Repo.ID, pointer)
	if errors.Is(err, blob.ErrNotFound) || errors.Is(err, blob.ErrMismatch) {
		return nil, missing
	}
	return content, err
}
