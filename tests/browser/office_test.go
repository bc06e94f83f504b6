package browser

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestADownloadedWorkbookIsMergedWhenItComesBack(t *testing.T) {
	workbook := func(values ...int) string {
		book := excelize.NewFile()
		for i, value := range values {
			require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &[]any{fmt.Sprint("line ", i+1), value}))
		}
		saved, err := book.WriteToBuffer()
		require.NoError(t, err)
		return saved.String()
	}
	w := newWorkspace(t)
	w.mira.Do("PUT", "/repos/acme/files/file?path=m.xlsx&message=Start", workbook(1, 1, 1)).Want(200)
	w.browse("m.xlsx")
	w.see("Download")
	// The file itself need not reach the disk.
	await[bool](w.tab, `(addEventListener("click", (event) => event.preventDefault(), { once: true }), true)`)
	w.click("Download")
	w.agent("analyst", "night-7").Do("PUT", "/repos/acme/files/file?path=m.xlsx&message=Update&base=1", workbook(20, 21, 1)).Want(200)

	w.browse("")
	w.drop(filepath.Join(onDisk(t, files{"m.xlsx": workbook(30, 1, 31)}), "m.xlsx"))
	w.see("since your copy was made")
	w.click("Merge")
	w.see("You both changed m.xlsx", "Sheet1!B1")
	w.pick(0, "mine")
	w.screenshot("upload-cells")
	w.click("Merge")
	w.see("1 file merged with newer changes")
	cells := harness.Decode[models.SheetCellPage](w.mira.Do("GET", "/repos/acme/files/cells?path=m.xlsx&range=B:B", nil).Want(200)).Items
	assert.Equal(t, []string{"30", "21", "31"}, []string{cells[0].Value, cells[1].Value, cells[2].Value})

	w.open(pages + "changes?version=3")
	w.see("Sheet1", "line 1 20 30", "line 3 1 31")
	w.screenshot("diff-cells")
}
