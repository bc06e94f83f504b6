package repo

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
)

func link(path, target string) models.Change {
	change := put(path, target)
	change.Mode = models.ChangeModeSymlink
	return change
}

func rules(t *testing.T, err error) (found []string) {
	t.Helper()
	for _, violation := range refused(t, err, problem.ContractViolation).Violations {
		require.NotEmpty(t, violation.Fix)
		found = append(found, violation.Rule+" "+violation.Path)
	}
	return found
}

func TestARefusalListsEveryViolationAndChangesNothing(t *testing.T) {
	c := newCell(t)
	base := c.seed(content{"plan.md": "1", "\ud55c.md": "NFC", "Docs/a": "1"})
	before := c.state()
	absent := string(lfs.PointerTo([]byte("never uploaded")).Bytes())

	_, err := c.replay(base, put("Plan.md", "2"), put("\u1112\u1161\u11ab.md", "NFD"), put("docs/b", "2"), link("out", "../x"),
		put("lost.pdf", absent), put("longer.pdf", absent+"more\n"), put("marked.bin", "<<<<<<< mine\n"+absent+"=======\n"), put("about.md", "A pointer:\n"+absent))

	require.ElementsMatch(t, []string{
		"name_collision Plan.md", "name_collision \u1112\u1161\u11ab.md", "name_collision docs", "link out", "lfs_object lost.pdf", "pointer longer.pdf", "pointer marked.bin",
	}, rules(t, err))
	require.Equal(t, before, c.state())

	_, err = c.replay(base, put(".git/config", ""), put("a/../b", ""), put("_parsed/x", ""), put("a/.BOTHY/x", ""))
	require.Len(t, rules(t, err), 4)

	_, err = c.replay(base, put("Docs/.gitattributes", strings.Repeat("x", 2048)))
	require.Equal(t, []string{"attributes Docs/.gitattributes"}, rules(t, err))

	c.land(move("plan.md", "Plan.md"), link("Docs/up", "../Plan.md"))
	c.verify()
}

func TestPointersAndAttributesStayInAgreement(t *testing.T) {
	c := newCell(t)
	c.setContract(models.ContractPatch{MaxInlineBytes: new(int64(100))})
	seeded := c.filesAt(0)[".gitattributes"]
	agree := func(inLFS ...string) {
		t.Helper()
		var pointers, filtered []string
		for path, real := range c.files() {
			if stored := c.git("cat-file", "blob", "main:"+path); strings.HasPrefix(stored, "version https://git-lfs") {
				pointers = append(pointers, path)
			}
			c.git("read-tree", "main")
			if real != "" && strings.HasSuffix(c.git("check-attr", "--cached", "filter", "--", path), ": lfs") {
				filtered = append(filtered, path)
			}
		}
		require.ElementsMatch(t, inLFS, pointers)
		require.ElementsMatch(t, inLFS, filtered)
	}
	odd := `my "odd" [1]*? 한.dat`

	c.land(put("A.PDF", "text"), put("empty.pdf", ""), put(odd, "\x00"), put("big.csv", strings.Repeat("x", 101)), put("latin.dat", "caf\xe9"), put("t.csv", "1"))
	agree("A.PDF", odd, "big.csv")

	c.land(move(odd, "d/[x].bin"), put("big.csv", "small again"), move("latin.dat", "latin.png"))
	agree("A.PDF", "d/[x].bin", "latin.png")

	// A user's edit, made without the service's lines, neither loses them nor conflicts.
	_, err := c.replay(0, put(".gitattributes", seeded+"*.csv filter=lfs\n"))
	require.NoError(t, err)
	agree("A.PDF", "d/[x].bin", "latin.png", "big.csv", "t.csv")

	c.land(remove(".gitattributes"))
	agree("A.PDF", "d/[x].bin", "latin.png", "big.csv", "t.csv")
	require.Equal(t, "caf\xe9", c.files()["latin.png"])
	c.verify()
}

func TestTextThatOutgrowsTheInlineLimitIsRefused(t *testing.T) {
	c := newCell(t)
	c.setContract(models.ContractPatch{MaxInlineBytes: new(int64(20))})
	base := c.land(put("log.md", "start\n"))
	c.land(appendTo("log.md", "0123456789\n"))

	for _, change := range (changes{appendTo("log.md", "too much\n"), replace("log.md", "start", "a longer start"), put("log.md", "start\nmine too\n")}) {
		_, err := c.replay(base, change)
		require.Equal(t, []string{"max_inline_bytes log.md"}, rules(t, err))
	}
}

func TestLimitsLetARepositoryShrink(t *testing.T) {
	c := newCell(t)
	base := c.seed(content{"a": "0123456789", "b": "2", "c": "3", "x.pdf": "12345", "y.pdf": "678"})
	c.setContract(models.ContractPatch{MaxFiles: new(int64(1)), MaxTreeBytes: new(int64(1)), MaxLFSBytes: new(int64(1)), MaxInlineBytes: new(int64(2)), MaxFileBytes: new(int64(8))})

	_, err := c.replay(base, put("z.pdf", "99"))
	require.ElementsMatch(t, []string{"max_files ", "max_tree_bytes ", "max_lfs_bytes "}, rules(t, err))
	_, err = c.replay(base, put("x.pdf", "123456789"))
	require.Equal(t, []string{"max_file_bytes x.pdf"}, rules(t, err))

	c.land(remove("b"), remove("y.pdf"), replace("a", "789", ""))
	c.land(move("a", "moved"))
	require.EqualValues(t, 5, c.state().Usage.Files)
	require.EqualValues(t, 5, c.state().Usage.LFSBytes)
}

func TestMassDeletesNeedConsent(t *testing.T) {
	c := newCell(t)
	files := content{}
	for i := range 101 {
		files[fmt.Sprintf("d/%d", i)] = fmt.Sprint(i)
	}
	c.seed(files)
	base := c.land(move("d", "e"))

	_, err := c.replay(base, remove("e"))
	require.Equal(t, []string{"max_deletes "}, rules(t, err))

	_, err = c.Submit(c.ctx(), c.grant, "", models.Submission{Base: &base, AllowMassDelete: true, Changes: changes{remove("e")}})
	require.NoError(t, err)
	require.Empty(t, c.files())
}

func TestKnowledgeHoldsOnlyText(t *testing.T) {
	c := newCell(t)
	c.grant.Repo.Kind = "knowledge"
	c.land(put("page.md", "text"))

	_, err := c.replay(1, put("chart.png", "\x00"), put("long.md", strings.Repeat("x", 1<<20+1)), put("p", string(lfs.PointerTo([]byte("x")).Bytes())))
	require.Equal(t, []string{"binary chart.png", "max_inline_bytes long.md", "text_only p"}, rules(t, err))

	c.setContract(models.ContractPatch{MaxInlineBytes: new(int64(1))})
	c.land(put("page.md", "cut"))
}

func TestOnlyAnOwnerChangesTheContract(t *testing.T) {
	c := newCell(t)
	_, err := c.PatchContract(c.ctx(), c.asRun("r").grant, models.ContractPatch{MaxDeletes: new(int64(1))})
	refused(t, err, problem.Forbidden)
	_, err = c.PatchContract(c.ctx(), c.grant, models.ContractPatch{KeepCommits: new(int64(5000))})
	refused(t, err, problem.InvalidRequest)

	c.setContract(models.ContractPatch{KeepBoth: &[]string{}})
	require.Empty(t, c.replica().state().Contract.KeepBoth)
	require.Zero(t, c.state().Version)
}
