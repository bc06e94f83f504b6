package office

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

func TestAnAgentAndAPersonChangeOneModel(t *testing.T) {
	t.Parallel()
	script, err := filepath.Abs("testdata/model.py")
	require.NoError(t, err)
	for _, order := range []string{"the agent lands first", "the person lands first"} {
		t.Run(order, func(t *testing.T) {
			t.Parallel()
			f, scratch := start(t), t.TempDir()
			work := func(in *harness.Sandbox, args ...string) string {
				return testenv.Spreadsheets(t, scratch, append([]string{script, filepath.Join(in.Dir, "model.xlsx")}, args...)...)
			}
			person := f.checkout(f.admin)
			work(person, "create")
			person.Run("bothy", "submit", "-m", "Start the model")
			agent := f.checkout(f.agent("analyst"))
			work(agent, "agent", "B1=0.054", "B5=650")
			work(person, "person", "B2=2000")

			const hidden = "-B1: 0.051 (shown as 5%)\n+B1: 0.054 (shown as 5%)\n"
			assert.Contains(t, agent.Run("bothy", "diff"), hidden)
			writers, agents := []*harness.Sandbox{agent, person}, "2"
			if order == "the person lands first" {
				writers, agents = []*harness.Sandbox{person, agent}, "3"
			}
			for _, writer := range writers {
				writer.Run("bothy", "submit", "-m", "Update the model")
			}
			shown := person.Run("bothy", "show", agents)
			assert.Contains(t, shown, hidden)
			assert.Contains(t, shown, "-B5: =B4-B3\n+B5: 650\n")
			assert.NotContains(t, shown, "B2:")
			blame := person.Run("bothy", "blame", "model.xlsx")
			assert.Regexp(t, `analyst.*\n.*Model!B1: 0.054`, blame)
			assert.Regexp(t, `by admin.*\n.*Model!B2: 2000`, blame)
			person.Run("bothy", "sync")
			assert.Equal(t, "0.054 2000 400 2108 650\nPlan 27.0 None\n", work(person, "show"))

			person.Run("bothy", "undo", "--run", "analyst")
			person.Run("bothy", "sync")
			assert.Equal(t, "0.051 2000 400 2102 1702\nPlan 27.0 None\n", work(person, "show"))
		})
	}
}

type desk struct {
	*harness.Sandbox
	t *testing.T
}

func (d desk) file() []byte { return []byte(d.Read("m.xlsx")) }

func (d desk) save(from []byte, cells map[int]any) {
	d.Write("m.xlsx", string(workbook(d.t, from, cells)))
}

func (d desk) fails(args ...string) string {
	output, err := d.Try("bothy", args...)
	require.Error(d.t, err, output)
	return output + err.Error()
}

func newDesk(t *testing.T) (fixture, desk) {
	t.Parallel()
	f := start(t)
	submit(f.admin, 0, put("m.xlsx", workbook(t, nil, nil))).Want(200)
	return f, desk{f.checkout(f.agent("analyst")), t}
}

func TestASyncMergesIntoUnsentWork(t *testing.T) {
	f, d := newDesk(t)
	d.save(d.file(), map[int]any{1: 2})
	for version := int64(1); version <= 2; version++ {
		submit(f.admin, version, setCell("B9", version+7)).Want(200)
		d.Run("bothy", "sync")
	}
	assert.Equal(t, "2 1 1 1 1 1 1 1 9", column(t, d.file()))
	assert.NotContains(t, d.Run("bothy", "diff"), "B9")
	d.Run("bothy", "submit", "-m", "Mine")
	assert.Equal(t, "2 1 1 1 1 1 1 1 9", column(t, f.head("m.xlsx")))
}

func TestAConflictInACheckoutIsSettledCellByCell(t *testing.T) {
	f, d := newDesk(t)
	d.save(d.file(), map[int]any{1: 2, 2: 2, 3: 2})
	submit(f.admin, 1, setCell("B1", 3), setCell("B2", 3), setCell("B4", 3)).Want(200)
	assert.Regexp(t, `(?s)Sheet1!B1 \(id \w+\)\s+base:   1\s+yours:  2\s+theirs: 3.*Sheet1!B2`, d.fails("submit", "-m", "Mine"))
	assert.Contains(t, d.fails("resolve", "m.xlsx"), "2 places")
	assert.Contains(t, d.fails("resolve", "--mine", "--at", "Sheet1!B7", "m.xlsx"), "no conflict at")
	assert.NotContains(t, d.fails("resolve", "--mine", "--at", "sheet1!b1", "m.xlsx"), "B1")
	d.Run("bothy", "resolve", "--theirs", "m.xlsx")
	d.Run("bothy", "submit", "-m", "Mine")
	assert.Equal(t, "2 3 2 3 1 1 1 1 1", column(t, f.head("m.xlsx")))
}

func TestASaveFromAnOlderCopyDoesNotEraseTheirCells(t *testing.T) {
	f, d := newDesk(t)
	inMemory := workbook(t, d.file(), map[int]any{1: 2})
	d.Write("m.xlsx", string(inMemory))
	submit(f.admin, 1, setCell("B8", 8), setCell("B9", 9)).Want(200)
	d.Run("bothy", "submit", "-m", "First")
	require.Equal(t, "2 1 1 1 1 1 1 8 9", column(t, d.file()))

	d.save(inMemory, map[int]any{2: 2, 8: 5})
	assert.Contains(t, d.fails("submit", "-m", "Second"), "saved from an older copy")
	d.Run("bothy", "resolve", "--theirs", "m.xlsx")
	d.Run("bothy", "submit", "-m", "Second")
	assert.Equal(t, "2 2 1 1 1 1 1 8 9", column(t, f.head("m.xlsx")))
}

func TestAnOpenWorkbookIsSubmittedButNotReplaced(t *testing.T) {
	f, d := newDesk(t)
	d.Write(".~lock.m.xlsx#", "open")
	for row := 1; row <= 3; row++ {
		head := int64(2*row - 1)
		submit(f.admin, head, setCell("B9", row+5)).Want(200)
		d.save(d.file(), map[int]any{row: 2})
		d.Run("bothy", "submit", "-m", "Save")
	}
	assert.Equal(t, "2 2 2 1 1 1 1 1 1", column(t, d.file()))
	assert.Equal(t, "2 2 2 1 1 1 1 1 8", column(t, f.head("m.xlsx")))
	require.NoError(t, os.Remove(filepath.Join(d.Dir, ".~lock.m.xlsx#")))
	d.Run("bothy", "sync")
	assert.Equal(t, "2 2 2 1 1 1 1 1 8", column(t, d.file()))
}

func TestEditingWithNoDownload(t *testing.T) {
	f, d := newDesk(t)
	assert.Contains(t, d.fails("set", "m.xlsx", "B1=5"), "--base")
	d.Run("bothy", "set", "m.xlsx", "--base", "1", "B1=5.4%", "C1==B1*2", "D1='007")
	assert.Contains(t, d.Run("bothy", "cat", "m.xlsx", "--cells", "--range", "1:1"), "Sheet1!B1: 0.054\nSheet1!C1: =B1*2\nSheet1!D1: \"007\"\n")
	assert.Contains(t, d.fails("set", "m.xlsx", "--base", "1", "B1=6"), "--mine ID")

	submit(f.admin, 2, put("a.docx", wordFile(t, "Pay in 30 days."))).Want(200)
	d.Run("bothy", "edit", "a.docx", "--old", "30", "--new", "45")
	assert.Contains(t, d.Run("bothy", "show", "4"), "+Pay in 45 days.")
}
