package office

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/tests/harness"
)

func TestWritersOfOneWorkbookAllLand(t *testing.T) {
	t.Parallel()
	f := start(t)
	base := workbook(t, nil, nil)
	submit(f.admin, 0, put("m.xlsx", base)).Want(200)
	var writers sync.WaitGroup
	for row := 1; row <= 8; row++ {
		client, change := f.agent(fmt.Sprint("agent", row)), setCell(fmt.Sprint("B", row), row+1)
		if row%2 == 0 {
			change = put("m.xlsx", workbook(t, base, map[int]any{row: row + 1}))
		}
		writers.Go(func() { assert.Equal(t, 200, submit(client, 1, change).Status) })
	}
	writers.Wait()
	assert.Equal(t, "2 3 4 5 6 7 8 9 1", column(t, f.head("m.xlsx")))
	blamed := harness.Decode[models.BlamePage](f.admin.Do("GET", repo+"/blame?path=m.xlsx", nil).Want(200)).Items
	for row := 1; row <= 8; row++ {
		assert.Equal(t, []string{"", fmt.Sprint("agent", row)}, []string{blamed[2*row-2].Agent, blamed[2*row-1].Agent})
	}

	for _, run := range []string{"agent3", "agent6"} {
		f.admin.Do("POST", repo+"/undo", models.UndoRequest{Run: run}).Want(200)
	}
	assert.Equal(t, "2 3 1 5 6 1 8 9 1", column(t, f.head("m.xlsx")))
	f.admin.Do("POST", repo+"/revert", models.RevertRequest{Version: 10}).Want(200)
	assert.Equal(t, "2 3 4 5 6 1 8 9 1", column(t, f.head("m.xlsx")))
	harness.Fsck(t, f.Data)
}

func TestAConflictIsSettledByChoices(t *testing.T) {
	t.Parallel()
	f := start(t)
	base := workbook(t, nil, nil)
	submit(f.admin, 0, put("m.xlsx", base)).Want(200)
	submit(f.agent("first"), 1, setCell("B1", 2), setCell("B2", 2), setCell("B9", "=text")).Want(200)

	mine := put("m.xlsx", workbook(t, base, map[int]any{1: 3, 2: 3, 3: 3}))
	conflict := conflictOf(submit(f.admin, 1, mine))
	require.Len(t, conflict.Places, 2)
	assert.Equal(t, models.ConflictPlace{ID: conflict.Places[0].ID, Line: 1, Within: "Sheet1!B1", Base: "1", Mine: "3", Theirs: "2"}, conflict.Places[0])
	assert.Equal(t, "first", conflict.ChangedBy.Agent)
	mine.Choices = models.Choices{conflict.Places[0].ID: "mine", conflict.Places[1].ID: "theirs"}
	dry := f.admin.Do("POST", repo+"/submit", models.Submission{Base: new(int64(1)), OnStale: models.OnStaleReplay, DryRun: true, Changes: []models.Change{mine}})
	assert.Equal(t, []string{"m.xlsx"}, harness.Decode[models.WriteResult](dry.Want(200)).Merged)
	submit(f.admin, 1, mine).Want(200)
	assert.Equal(t, "3 2 3 1 1 1 1 1 =text", column(t, f.head("m.xlsx")))

	assert.Equal(t, "both_edited", conflictOf(submit(f.admin, 1, setCell("B2", 1))).Reason, "the base has 1 there, but the head does not")
	assert.Equal(t, "no_base", conflictOf(submit(f.admin, -1, setCell("B5", 7))).Reason)
	assert.Contains(t, string(submit(f.admin, 3, setCell("Other!B5", 7)).Want(400).Body), "no sheet")
	assert.Contains(t, string(submit(f.admin, 3, setCell("B5", 12345678901234567)).Want(400).Body), "15 digits")
	assert.False(t, harness.Decode[models.WriteResult](submit(f.admin, 3, setCell("B5", 1)).Want(200)).Changed)
}

func TestAnUndoNeverTakesOutWhatSomeoneElseWrote(t *testing.T) {
	t.Parallel()
	f := start(t)
	submit(f.admin, 0, put("m.xlsx", workbook(t, nil, nil))).Want(200)
	run := f.agent("run")
	submit(run, 1, setCell("B1", 2)).Want(200)
	submit(f.admin, 2, setCell("B1", 3)).Want(200)
	undo := func() harness.Reply { return f.admin.Do("POST", repo+"/undo", models.UndoRequest{Run: "run"}) }
	assert.Equal(t, []models.ConflictPlace{{Within: "Sheet1!B1", Base: "2", Mine: "1", Theirs: "3"}}, conflictOf(undo()).Places)
	submit(f.admin, 3, setCell("B1", 2), setCell("B2", 5)).Want(200)
	assert.Equal(t, "out_of_reach", conflictOf(undo()).Reason)
}

func TestAPreviewOfAnUndoHoldsWhileOthersEditOtherCells(t *testing.T) {
	t.Parallel()
	f := start(t)
	submit(f.admin, 0, put("m.xlsx", workbook(t, nil, nil))).Want(200)
	run := f.agent("run")
	for i, client := range []*harness.Client{run, f.admin, run, f.admin} {
		submit(client, int64(i+1), setCell(fmt.Sprint("B", i+1), 7)).Want(200)
	}
	preview := harness.Decode[models.WriteResult](f.admin.Do("POST", repo+"/undo", models.UndoRequest{Run: "run", DryRun: true}).Want(200))
	submit(f.admin, 5, setCell("B9", 7)).Want(200)
	f.admin.Do("POST", repo+"/undo", models.UndoRequest{Run: "run", Base: &preview.Version}).Want(200)
	assert.Equal(t, "1 7 1 7 1 1 1 1 7", column(t, f.head("m.xlsx")))
}

func TestWordFiles(t *testing.T) {
	t.Parallel()
	f := start(t)
	submit(f.admin, 0, put("a.docx", wordFile(t, "Pay in 30 days. Ship in May.", "Nobody has this task."))).Want(200)
	edit := func(old, with string) models.Change {
		return models.Change{Op: models.ChangeOpEdit, Path: "a.docx", Old: old, New: &with}
	}
	submit(f.agent("clerk"), 1, edit("30 days", "45 days"), edit("Nobody", "An agent")).Want(200)
	assert.Equal(t, "no_match", conflictOf(submit(f.admin, 1, edit("Nobody", "An agent"))).Reason)
	assert.Equal(t, "not_in_base", conflictOf(submit(f.admin, 1, edit("45 days", "a month"))).Reason)
	submit(f.admin, 1, put("a.docx", wordFile(t, "Pay in 30 days. Ship in June.", "Nobody has this task."))).Want(200)

	line := harness.Decode[models.BlamePage](f.admin.Do("GET", repo+"/blame?path=a.docx", nil).Want(200)).Items[0]
	assert.Equal(t, "Pay in 45 days. Ship in June.", line.Text)
	require.Len(t, line.Parts, 2)
	assert.Equal(t, []any{"clerk", "Ship in June.", 16, int64(3)}, []any{line.Parts[0].Agent, line.Parts[1].Text, line.Parts[1].Start, line.Parts[1].Version})

	f.admin.Do("POST", repo+"/undo", models.UndoRequest{Run: "clerk"}).Want(200)
	diff := harness.Decode[models.DiffPage](f.admin.Do("GET", repo+"/diff?from=1", nil).Want(200)).Items[0]
	require.Len(t, diff.Changes, 1)
	assert.Equal(t, "Pay in 30 days. Ship in June.", diff.Changes[0].After)
}

func TestWithoutWorkersOrPastTheLimitAConflictSaysWhy(t *testing.T) {
	t.Parallel()
	base := workbook(t, nil, nil)
	for why, e := range map[string]struct {
		roles string
		mine  []byte
	}{
		`without the role "worker"`: {"control,proxy,git", workbook(t, base, map[int]any{2: 2})},
		"larger than 32 MiB":        {"control,proxy,git,worker", make([]byte, 33<<20)},
		"it is damaged":             {"control,proxy,git,worker", base[:len(base)-40]},
	} {
		f := start(t, "--roles="+e.roles)
		submit(f.admin, 0, put("m.xlsx", base)).Want(200)
		submit(f.admin, 1, put("m.xlsx", workbook(t, base, map[int]any{1: 2}))).Want(200)
		conflict := conflictOf(f.admin.Do("PUT", repo+"/file?path=m.xlsx&base=1&on_stale=replay&message=m", string(e.mine)))
		assert.Equal(t, "binary", conflict.Reason)
		assert.Contains(t, conflict.Message, why)
	}
}

func TestAHashOpensNoWorkbookOutsideTheReadPaths(t *testing.T) {
	t.Parallel()
	f := start(t)
	open, secret := workbook(t, nil, nil), workbook(t, nil, map[int]any{1: "planted"})
	submit(f.admin, 0, put("open/m.xlsx", open), put("secret.xlsx", secret)).Want(200)
	submit(f.admin, 1, put("open/m.xlsx", workbook(t, open, map[int]any{1: 2}))).Want(200)
	pointer := lfs.PointerTo(secret)
	named := models.OfficeFile{LFS: &models.LFSObject{OID: pointer.OID, Size: pointer.Size}}
	scoped := f.As(f.admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "contractor", ReadPaths: []string{"files/open"}}).Token)
	for client, sees := range map[*harness.Client]bool{f.admin: true, scoped: false} {
		replies := []harness.Reply{client.Do("POST", repo+"/compare", models.CompareRequest{Path: "open/m.xlsx", Before: named, After: models.OfficeFile{Base64: open}})}
		for _, dry := range []bool{true, false} {
			replies = append(replies, client.Do("POST", repo+"/submit", models.Submission{
				Base: new(int64(1)), OnStale: models.OnStaleReplay, DryRun: dry, Changes: []models.Change{{Op: models.ChangeOpPut, Path: "open/m.xlsx", LFS: named.LFS}},
			}))
		}
		for _, reply := range replies {
			assert.Equal(t, sees, strings.Contains(string(reply.Body), "planted"), "%s", reply.Body)
		}
	}
}
