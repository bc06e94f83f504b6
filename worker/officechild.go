package worker

import (
	"errors"
	"fmt"
	"io"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/slides"
	"bothy.example/bothy/worker/internal/wordfile"
	"bothy.example/bothy/worker/internal/workbook"
)

// maxChanges bounds a comparison's reply. A page of a diff shows fewer.
const maxChanges = 20_000

// adapter is what can be done with one kind of Office file.
type adapter struct {
	compare func(before, after []byte) (office.Comparison, error)
	trace   func(before, after []byte) (office.Trace, error)
	units   func([]byte) ([]office.Unit, error)
	merge   func(base, theirs, mine []byte, choices office.Choices) (office.Result, error)
	edit    func([]byte, office.Edit) (office.Result, error)
}

func adapterOf(kind office.Kind) adapter {
	switch kind {
	case office.Workbook:
		return adapter{workbook.Compare, workbook.Trace, workbook.Units, workbook.Merge, workbook.Edit}
	case office.WordFile:
		return adapter{wordfile.Compare, wordfile.Trace, wordfile.Units, wordfile.Merge, wordfile.Edit}
	}
	return adapter{compare: slides.Compare, trace: slides.Trace, units: slides.Units}
}

func serveOffice(job office.Job, input io.Reader, out io.Writer) reply {
	files := make([][]byte, len(job.Files))
	for i, file := range job.Files {
		files[i] = make([]byte, file.Size)
		if _, err := io.ReadFull(input, files[i]); err != nil {
			return reply{Error: err.Error()}
		}
	}
	answer, err := doOffice(job, files)
	if reason, ok := errors.AsType[office.UnreadableError](err); ok {
		return reply{Unreadable: string(reason)}
	} else if err == nil {
		_, err = out.Write(answer.Result.Content)
	}
	if err != nil {
		return reply{Error: err.Error()}
	}
	result, found := &answer.Result, &answer.Comparison
	result.MorePlaces, found.MoreChanges = max(len(result.Places)-office.MaxPlaces, 0), max(len(found.Changes)-maxChanges, 0)
	result.Places, found.Changes = result.Places[:len(result.Places)-result.MorePlaces], found.Changes[:len(found.Changes)-found.MoreChanges]
	return reply{Office: &answer, OfficeSize: int64(len(result.Content))}
}

func doOffice(job office.Job, files [][]byte) (answer office.Answer, err error) {
	switch kind := adapterOf(job.Kind); {
	case job.Op == office.OpCompare:
		answer.Comparison, err = kind.compare(files[0], files[1])
	case job.Op == office.OpTrace:
		answer.Trace, err = kind.trace(files[0], files[1])
	case job.Op == office.OpUnits:
		answer.Units, err = kind.units(files[0])
	case job.Op == office.OpCells:
		answer.Cells, err = workbook.Cells(files[0], job.Query)
	case !job.Kind.Merges():
		err = office.UnreadableError(fmt.Sprintf("a %s is never merged or edited", job.Kind))
	case job.Op == office.OpMerge:
		answer.Result, err = kind.merge(files[0], files[1], files[2], job.Choices)
	default:
		answer.Result, err = kind.edit(files[0], job.Edit)
	}
	return answer, err
}
