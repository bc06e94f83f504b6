package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/officeapi"
)

// maxFolders bounds memory, since one deep path opens dozens.
const maxFolders = 200_000

// Validate checks what does not depend on the head, and what the spec cannot say.
func Validate(submission models.Submission) error {
	if submission.Base == nil && (len(submission.Reads) > 0 || submission.BaseTree != "") {
		return problem.New(problem.InvalidRequest, `"reads" and "base_tree" need a "base"`).WithHint(`Set "base" to the version that was read.`)
	}
	var violations []models.Violation
	for i, change := range submission.Changes {
		if cause := malformed(change, submission.Base); cause != "" {
			return problem.New(problem.InvalidRequest, "changes[%d] (%s %.300q): %s", i, change.Op, change.Path, cause).
				WithHint("See Change in /openapi.yaml.").WithFacts(models.Problem{SeeSpec: true})
		}
		violations = append(violations, contract.CheckPath(change.Path)...)
		if change.Op == models.ChangeOpMove {
			violations = append(violations, contract.CheckPath(change.To)...)
		}
	}
	if err := contract.Refusal(violations...); err != nil {
		return err
	}
	return checkFolders(submission.Changes)
}

func checkFolders(changes []models.Change) error {
	folders := map[string]bool{}
	for _, change := range changes {
		for folder := contract.FolderOf(cmp.Or(change.To, change.Path)); folder != "" && !folders[folder]; folder = contract.FolderOf(folder) {
			folders[folder] = true
		}
		if len(folders) > maxFolders {
			return problem.New(problem.TooLarge, "the changes lie in more than %d folders", maxFolders).WithHint(submitInParts)
		}
	}
	return nil
}

func malformed(change models.Change, base *int64) string {
	var oneOf, also []string
	switch change.Op {
	case models.ChangeOpPut:
		oneOf, also = []string{"text", "base64", "lfs"}, []string{"mode", "keep", "choices", "base_text", "in_place"}
	case models.ChangeOpAppend:
		oneOf = []string{"text", "base64"}
	case models.ChangeOpEdit:
		oneOf, also = []string{"old"}, []string{"new", "choices"}
	case models.ChangeOpSetCells:
		oneOf, also = []string{"cells"}, []string{"choices"}
	case models.ChangeOpMove:
		oneOf = []string{"to"}
	}
	chosen := 0
	for _, field := range fieldsOf(change) {
		if slices.Contains(oneOf, field) {
			chosen++
		} else if !slices.Contains(also, field) {
			return fmt.Sprintf("%q does not go with this op", field)
		}
	}
	switch {
	case len(oneOf) == 1 && chosen == 0:
		return fmt.Sprintf("its %q must not be missing or empty", oneOf[0])
	case len(oneOf) > 1 && chosen != 1:
		return `it needs exactly one of "` + strings.Join(oneOf, `", "`) + `"`
	case change.Op == models.ChangeOpEdit && change.New == nil:
		return `it needs "new", which may be empty`
	case change.Keep != nil && (change.LFS != nil || cmp.Or(change.Base, base) == nil):
		return `"keep" needs a "base", and "text" or "base64"`
	case change.Keep != nil && !lfs.ValidOID(change.Keep.SHA256):
		return `"keep.sha256" must be a SHA-256 in lower-case hex`
	case change.BaseText != nil && (cmp.Or(change.Base, base) == nil || isPointer(*change.BaseText)):
		return `"base_text" needs a "base", and cannot be an LFS pointer`
	case change.LFS != nil && !lfs.ValidOID(change.LFS.OID):
		return `"lfs.oid" must be a SHA-256 in lower-case hex`
	case change.Op == models.ChangeOpMove && strings.HasPrefix(change.To, change.Path+"/"):
		return "it cannot move into itself"
	}
	return malformedForOffice(change)
}

// isPointer finds text that would make a merge open an object by its hash alone.
func isPointer(text string) bool {
	_, found := lfs.Parse([]byte(text))
	return found
}

func malformedForOffice(change models.Change) string {
	if len(change.Cells) > 0 && office.KindOf(change.Path) != office.Workbook {
		return "only an xlsx workbook has cells to set"
	} else if len(change.Choices) > 0 && change.Op != models.ChangeOpPut && !office.KindOf(change.Path).Merges() {
		return `only a put, or a change to a workbook or a Word file, takes "choices"`
	}
	for _, cell := range change.Cells {
		if cause := officeapi.MalformedCell(cell); cause != "" {
			return cause
		}
	}
	return officeapi.MalformedChoices(change.Choices, "")
}

func fieldsOf(change models.Change) []string {
	var fields []string
	add := func(name string, given bool) {
		if given {
			fields = append(fields, name)
		}
	}
	add("text", change.Text != nil)
	add("base64", change.Base64 != nil)
	add("lfs", change.LFS != nil)
	add("mode", change.Mode != "")
	add("keep", change.Keep != nil)
	add("base_text", change.BaseText != nil)
	add("in_place", change.InPlace)
	add("old", change.Old != "")
	add("new", change.New != nil)
	add("to", change.To != "")
	add("cells", len(change.Cells) > 0)
	add("choices", len(change.Choices) > 0)
	return fields
}

// Content returns the bytes that a put or an append carries. They must not be changed.
func Content(change models.Change) []byte {
	switch {
	case change.Text != nil:
		// A copy would double the memory of a large submit. The slice has no spare capacity, so an append copies it.
		return unsafe.Slice(unsafe.StringData(*change.Text), len(*change.Text))
	case change.Base64 != nil:
		return slices.Clip(*change.Base64)
	case change.LFS != nil && change.LFS.Size > 0:
		return lfs.Pointer{OID: change.LFS.OID, Size: change.LFS.Size}.Bytes()
	}
	return nil
}
