package write_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func TestARefusalListsEveryViolationAndChangesNothing(t *testing.T) {
	c := NewCell(t)
	base := c.Seed(Content{"plan.md": "1", "\ud55c.md": "NFC", "Docs/a": "1"})
	before := c.State()
	absent := string(lfs.PointerTo([]byte("never uploaded")).Bytes())

	_, err := c.Replay(base, Put("Plan.md", "2"), Put("\u1112\u1161\u11ab.md", "NFD"), Put("docs/b", "2"), Link("out", "../x"),
		Put("lost.pdf", absent), Put("longer.pdf", absent+"more\n"), Put("marked.bin", "<<<<<<< mine\n"+absent+"=======\n"), Put("about.md", "A pointer:\n"+absent))

	require.ElementsMatch(t, []string{
		"name_collision Plan.md", "name_collision \u1112\u1161\u11ab.md", "name_collision docs", "link out", "lfs_object lost.pdf", "pointer longer.pdf", "pointer marked.bin",
	}, Rules(t, err))
	require.Equal(t, before, c.State())

	_, err = c.Replay(base, Put(".git/config", ""), Put("a/../b", ""), Put("_parsed/x", ""), Put("a/.BOTHY/x", ""))
	require.Len(t, Rules(t, err), 4)

	_, err = c.Replay(base, Put("Docs/.gitattributes", strings.Repeat("x", 2048)))
	require.Equal(t, []string{"attributes Docs/.gitattributes"}, Rules(t, err))

	c.Land(Move("plan.md", "Plan.md"), Link("Docs/up", "../Plan.md"))
	c.Verify()
}

func TestPointersAndAttributesStayInAgreement(t *testing.T) {
	c := NewCell(t)
	c.SetContract(models.ContractPatch{MaxInlineBytes: new(int64(100))})
	seeded := c.FilesAt(0)[".gitattributes"]
	agree := func(inLFS ...string) {
		t.Helper()
		var pointers, filtered []string
		for path, real := range c.Files() {
			if stored := c.Git("cat-file", "blob", "main:"+path); strings.HasPrefix(stored, "version https://git-lfs") {
				pointers = append(pointers, path)
			}
			c.Git("read-tree", "main")
			if real != "" && strings.HasSuffix(c.Git("check-attr", "--cached", "filter", "--", path), ": lfs") {
				filtered = append(filtered, path)
			}
		}
		require.ElementsMatch(t, inLFS, pointers)
		require.ElementsMatch(t, inLFS, filtered)
	}
	odd := `my "odd" [1]*? 한.dat`

	c.Land(Put("A.PDF", "text"), Put("empty.pdf", ""), Put(odd, "\x00"), Put("big.csv", strings.Repeat("x", 101)), Put("latin.dat", "caf\xe9"), Put("t.csv", "1"))
	agree("A.PDF", odd, "big.csv")

	c.Land(Move(odd, "d/[x].bin"), Put("big.csv", "small again"), Move("latin.dat", "latin.png"))
	agree("A.PDF", "d/[x].bin", "latin.png")

	// A user's edit, made without the service's lines, neither loses them nor conflicts.
	_, err := c.Replay(0, Put(".gitattributes", seeded+"*.csv filter=lfs\n"))
	require.NoError(t, err)
	agree("A.PDF", "d/[x].bin", "latin.png", "big.csv", "t.csv")

	c.Land(Remove(".gitattributes"))
	agree("A.PDF", "d/[x].bin", "latin.png", "big.csv", "t.csv")
	require.Equal(t, "caf\xe9", c.Files()["latin.png"])
	c.Verify()
}

func TestTextKeepsMergingPastTheInlineLimit(t *testing.T) {
	c := NewCell(t)
	c.SetContract(models.ContractPatch{MaxInlineBytes: new(int64(20))})
	long := strings.Repeat("A long line.\n", 10_000)
	base := c.Land(Put("log.md", "start\n"))
	c.Land(AppendTo("log.md", "0123456789\n"))

	for _, change := range (Changes{AppendTo("log.md", "more\n"), Put("log.md", "start\n"+long), Replace("log.md", "start", "# Title\n\nstart")}) {
		_, err := c.Replay(base, change)
		require.NoError(t, err)
	}
	text := "# Title\n\nstart\n0123456789\nmore\n" + long
	require.Equal(t, Content{"log.md": text}, c.Files())

	c.Land(Put("renamed.md", text+"one\n"), Remove("log.md"))
	c.Land(Move("renamed.md", "moved.md"), Put("moved.md", text+"two\n"))
	deleted := c.Land(Remove("moved.md"))
	_, err := c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: deleted})
	require.NoError(t, err)
	c.Land(AppendTo("moved.md", "three\n"))
	require.Equal(t, Content{"moved.md": text + "two\nthree\n"}, c.Files())
	require.Zero(t, c.State().Usage.LFSBytes)

	c.Land(Put("new.md", long))
	require.EqualValues(t, len(long), c.State().Usage.LFSBytes)
}

func TestLimitsLetARepositoryShrink(t *testing.T) {
	c := NewCell(t)
	base := c.Seed(Content{"a": "0123456789", "b": "2", "c": "3", "x.pdf": "12345", "y.pdf": "678"})
	c.SetContract(models.ContractPatch{MaxFiles: new(int64(1)), MaxTreeBytes: new(int64(1)), MaxLFSBytes: new(int64(1)), MaxInlineBytes: new(int64(2)), MaxFileBytes: new(int64(8))})

	_, err := c.Replay(base, Put("z.pdf", "99"))
	require.ElementsMatch(t, []string{"max_files ", "max_tree_bytes ", "max_lfs_bytes "}, Rules(t, err))
	_, err = c.Replay(base, Put("x.pdf", "123456789"))
	require.Equal(t, []string{"max_file_bytes x.pdf"}, Rules(t, err))

	c.Land(Remove("b"), Remove("y.pdf"), Replace("a", "789", ""))
	c.Land(Move("a", "moved"))
	require.EqualValues(t, 5, c.State().Usage.Files)
	require.EqualValues(t, 5, c.State().Usage.LFSBytes)
}

func TestMassDeletesNeedConsent(t *testing.T) {
	c := NewCell(t)
	files := Content{}
	for i := range 101 {
		files[fmt.Sprintf("d/%d", i)] = fmt.Sprint(i)
	}
	c.Seed(files)
	base := c.Land(Move("d", "e"))

	_, err := c.Replay(base, Remove("e"))
	require.Equal(t, []string{"max_deletes "}, Rules(t, err))

	_, err = c.Submit(c.Ctx(), c.Grant, "", models.Submission{Base: &base, AllowMassDelete: true, Changes: Changes{Remove("e")}})
	require.NoError(t, err)
	require.Empty(t, c.Files())
}

func TestKnowledgeHoldsOnlyText(t *testing.T) {
	c := NewCell(t)
	c.Grant.Repo.Kind = "knowledge"
	c.Land(Put("page.md", "text"))

	_, err := c.Replay(1, Put("chart.png", "\x00"), Put("long.md", strings.Repeat("x", 1<<20+1)), Put("p", string(lfs.PointerTo([]byte("x")).Bytes())))
	require.Equal(t, []string{"binary chart.png", "max_inline_bytes long.md", "text_only p"}, Rules(t, err))

	c.SetContract(models.ContractPatch{MaxInlineBytes: new(int64(1))})
	c.Land(Put("page.md", "cut"))
}

func TestOnlyAnOwnerChangesTheContract(t *testing.T) {
	c := NewCell(t)
	_, err := c.PatchContract(c.Ctx(), c.AsRun("r").Grant, models.ContractPatch{MaxDeletes: new(int64(1))})
	Refused(t, err, problem.Forbidden)
	_, err = c.PatchContract(c.Ctx(), c.Grant, models.ContractPatch{KeepCommits: new(int64(5000))})
	Refused(t, err, problem.InvalidRequest)

	c.SetContract(models.ContractPatch{KeepBoth: &[]string{}})
	require.Empty(t, c.Replica().State().Contract.KeepBoth)
	require.Zero(t, c.State().Version)
}
