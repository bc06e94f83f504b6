package plan

import (
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/provenance"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// officeHistory takes changes out of a workbook or a Word file. It knows each version, and each result, by its step's ID.
type officeHistory struct {
	w     *workspace
	path  string
	files map[string]file
}

// newOfficeHistory returns nil for any other kind of file.
func (w *workspace) newOfficeHistory(path string, h history) *officeHistory {
	if !office.KindOf(path).Merges() {
		return nil
	}
	o := &officeHistory{w: w, path: path, files: map[string]file{}}
	for i, step := range h.steps {
		if h.files[i].Mode == gitstore.Symlink {
			return nil
		}
		o.files[step.ID] = h.files[i]
	}
	return o
}

func (o *officeHistory) takeOut(before, after, now string) (provenance.TakenOut, error) {
	answer, err := o.w.doOffice(o.path, office.Job{Op: office.OpMerge, Choices: office.Choices{IsUndo: true}}, o.files[after], o.files[now], o.files[before])
	if answer.unreadable != "" || err != nil {
		return provenance.TakenOut{Conflict: merge.Binary, Why: answer.unreadable}, err
	}
	result := answer.Result
	taken := provenance.TakenOut{ID: answer.made.OID, Conflict: result.Conflict, Why: result.Why, Changes: result.Carried}
	for _, place := range result.Places {
		taken.Places = append(taken.Places, provenance.Place{Place: merge.Place{Within: place.Within, Base: place.Base, Mine: place.Mine, Theirs: place.Theirs}})
	}
	if _, known := o.files[taken.ID]; !known {
		o.files[taken.ID] = answer.file(o.files[now].Mode)
	}
	return taken, nil
}
