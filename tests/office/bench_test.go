package office

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/gen/models"
)

// BenchmarkWorkbookMerge times the second of two one-cell changes to a workbook of 100,000 cells, and the longest
// that a small write to the same repository takes meanwhile.
func BenchmarkWorkbookMerge(b *testing.B) {
	book := excelize.NewFile()
	for row := 1; row <= 10_000; row++ {
		values := []any{fmt.Sprint("item ", row), row, row * 2, float64(row) / 7, "open", row % 9, row * 3, row % 13, row * 5}
		require.NoError(b, book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &values))
		require.NoError(b, book.SetCellFormula("Sheet1", fmt.Sprint("J", row), fmt.Sprintf("B%[1]d*C%[1]d", row)))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(b, err)
	f, base := start(b), saved.Bytes()
	submit(f.admin, 0, put("m.xlsx", base)).Want(200)
	submit(f.admin, 1, put("m.xlsx", workbook(b, base, map[int]any{1: 0.5}))).Want(200)
	other, row := f.agent("other"), 1
	var longest time.Duration
	for b.Loop() {
		b.StopTimer()
		row++
		mine := put("m.xlsx", workbook(b, base, map[int]any{row: 0.25}))
		// Parsing the last version for search is not part of a merge.
		f.admin.Do("GET", repo+"/manifest?wait=60", nil).Want(200)
		done := make(chan struct{})
		var writing sync.WaitGroup
		writing.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(10 * time.Millisecond):
					started := time.Now()
					submit(other, -1, models.Change{Op: models.ChangeOpAppend, Path: "log.md", Text: new("a line\n")}).Want(200)
					longest = max(longest, time.Since(started))
				}
			}
		})
		b.StartTimer()
		submit(f.admin, 1, mine).Want(200)
		close(done)
		writing.Wait()
	}
	b.ReportMetric(float64(longest.Milliseconds()), "ms-longest-other-write")
}
