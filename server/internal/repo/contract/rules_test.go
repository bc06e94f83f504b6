package contract

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

type files map[string]gitstore.File

func text(content string) gitstore.File { return gitstore.NewFile(gitstore.Regular, []byte(content)) }
func sized(bytes int) gitstore.File     { return text(strings.Repeat("x", bytes)) }
func link(target string) gitstore.File  { return gitstore.NewFile(gitstore.Symlink, []byte(target)) }

func pointer(bytes int64) gitstore.File {
	return gitstore.NewFile(gitstore.Regular, lfs.Pointer{OID: strings.Repeat("a", 64), Size: bytes}.Bytes())
}

// tracked adds the attributes file that sends *.bin to LFS.
func tracked(tree files) files {
	tree[AttributesFile] = text("*.bin filter=lfs\n")
	return tree
}

// ruleCase is one commit, from before to after, under the preset for files as limits changes it.
type ruleCase struct {
	name          string
	limits        func(*Contract)
	before, after files
	// want is the one violation as "rule path remedy", without the parts that are empty, or "" for none.
	want string
}

func pathCases() []ruleCase {
	long := strings.Repeat(strings.Repeat("d", 199)+"/", 5)
	long += strings.Repeat("f", pathrule.MaxPathBytes-len(long))
	deep := strings.Repeat("d/", pathrule.MaxDepth-1) + "f"
	name := strings.Repeat("n", pathrule.MaxNameBytes)
	return []ruleCase{
		{name: "longest name", after: files{name: sized(1)}},
		{name: "name too long", after: files{name + "n": sized(1)}, want: "path " + name + "n"},
		{name: "longest path", after: files{long: sized(1)}},
		{name: "path too long", after: files{long + "f": sized(1)}, want: "path " + long + "f"},
		{name: "deepest path", after: files{deep: sized(1)}},
		{name: "path too deep", after: files{"d/" + deep: sized(1)}, want: "path d/" + deep},
		{name: "reserved folder", after: files{"_parsed/a": sized(1), "_parsed/b": sized(1)}, want: "path _parsed"},
		{name: "reserved only at the top", after: files{"d/_parsed/a": sized(1)}},

		{name: "letter case", before: files{"a": sized(1)}, after: files{"a": sized(1), "A": sized(1)}, want: "name_collision A"},
		{name: "letter case of folders", after: files{"D/a": sized(1), "d/b": sized(1)}, want: "name_collision d"},
		{name: "normal form", before: files{"\u00e9": sized(1)}, after: files{"\u00e9": sized(1), "e\u0301": sized(1)}, want: "name_collision e\u0301"},
		{name: "rename by letter case", before: files{"a": sized(1)}, after: files{"A": sized(1)}},

		{name: "link inside", after: files{"d/l": link("../a")}},
		{name: "link outside", after: files{"d/l": link("../../a")}, want: "link d/l"},
		{name: "longest link", after: files{"l": link(long[:len(long)-1])}},
		{name: "link too long", after: files{"l": link(long)}, want: "link l"},
		{name: "executable", after: files{"a": gitstore.NewFile(gitstore.Executable, []byte("x"))}},
		{name: "linked .gitignore", after: files{".gitignore": link("a")}, want: "mode .gitignore"},
		{name: "unknown mode", after: files{"a": gitstore.NewFile(0o100664, []byte("x"))}, want: "mode a"},
		{name: "submodule", after: files{"a": {Entry: gitstore.Entry{Mode: gitstore.Submodule, ID: gitstore.ID{1}}}}, want: "submodule a"},
	}
}

func contentCases() []ruleCase {
	inline := func(c *Contract) { c.MaxInlineBytes = 200 }
	object := func(c *Contract) { c.MaxFileBytes = 1000 }
	knowledge := func(c *Contract) { *c = Preset("knowledge") }
	lateNUL := func(at int) gitstore.File { return text(strings.Repeat("x", at) + "\x00") }
	return []ruleCase{
		{name: "largest inline file", limits: inline, after: files{"a": sized(200)}},
		{name: "inline file too large", limits: inline, after: files{"a": sized(201)}, want: "max_inline_bytes a store_in_lfs"},
		{name: "large file shrinks", limits: inline, before: files{"a": sized(300)}, after: files{"a": sized(299)}},
		{name: "large file grows", limits: inline, before: files{"a": sized(300)}, after: files{"a": sized(301)}},
		{name: "text grows to its limit", before: files{"a": sized(1)}, after: files{"a": sized(lfs.MaxTextSize)}},
		{name: "text grows too large", before: files{"a": sized(1)}, after: files{"a": sized(lfs.MaxTextSize + 1)}, want: "max_inline_bytes a"},
		{name: "large file moves and grows", limits: inline, before: files{"a": sized(300)}, after: files{"b": sized(301)}},
		{name: "a small file goes and a large one comes", limits: inline, before: files{"a": sized(3)}, after: files{"b": sized(301)}, want: "max_inline_bytes b store_in_lfs"},
		{name: "page grows too large", limits: knowledge, before: files{"a": sized(1)}, after: files{"a": sized(1<<20 + 1)}, want: "max_inline_bytes a"},
		{name: "UTF-16 .gitignore", after: files{".gitignore": text("\xff\xfea\x00")}, want: "binary .gitignore"},
		{name: ".gitignore in LFS", after: files{"d/.gitignore": pointer(4)}, want: "binary d/.gitignore"},
		{name: "large file moves", limits: inline, before: files{"a": sized(300)}, after: files{"b": sized(300)}},
		{name: "large file is copied", limits: inline, before: files{"a": sized(300)}, after: files{"a": sized(300), "b": sized(300)}, want: "max_inline_bytes b store_in_lfs"},
		{name: "largest .gitignore", limits: inline, after: files{".gitignore": sized(maxSettingsBytes)}},
		{name: ".gitignore too large", after: files{".gitignore": sized(maxSettingsBytes + 1)}, want: "max_inline_bytes .gitignore"},

		{name: "NUL in the last byte that is looked at", after: files{"a": lateNUL(lfs.SniffSize - 1)}, want: "binary a store_in_lfs"},
		{name: "NUL after that", after: files{"a": lateNUL(lfs.SniffSize)}},
		{name: "damaged pointer", after: files{"a": text(string(pointer(5).Content) + "more\n")}, want: "pointer a"},

		{name: "largest object", limits: object, after: tracked(files{"a.bin": pointer(1000)})},
		{name: "object too large", limits: object, after: tracked(files{"a.bin": pointer(1001)}), want: "max_file_bytes a.bin"},
		{name: "large object shrinks", limits: object, before: tracked(files{"a.bin": pointer(2000)}), after: tracked(files{"a.bin": pointer(1999)})},

		{name: "largest page", limits: knowledge, after: files{"a": sized(1 << 20)}},
		{name: "page too large", limits: knowledge, after: files{"a": sized(1<<20 + 1)}, want: "max_inline_bytes a"},
		{name: "binary page", limits: knowledge, after: files{"a": lateNUL(0)}, want: "binary a"},
		{name: "pointer among pages", limits: knowledge, after: tracked(files{"a.bin": pointer(1)}), want: "text_only a.bin"},
	}
}

func attributesCases() []ruleCase {
	patterns := func(count int) files { return files{AttributesFile: text(strings.Repeat("*.bin filter=lfs\n", count))} }
	managed := files{AttributesFile: text(string(JoinManaged(map[string]bool{"a b": true}, nil))), "a b": pointer(1)}
	return []ruleCase{
		{name: "raw file that is tracked", after: tracked(files{"a.bin": sized(1)}), want: "attributes a.bin store_in_lfs"},
		{name: "empty file that is tracked", after: tracked(files{"a.bin": sized(0)})},
		{name: "pointer that is not tracked", after: files{"a": pointer(1)}, want: "attributes a track_in_lfs"},
		{name: "pointer in the managed block", after: managed},
		{name: "managed line is dropped", before: managed, after: files{AttributesFile: text(""), "a b": pointer(1)}, want: "attributes a b track_in_lfs"},
		{name: "new pattern covers an old file", before: files{"d/a.bin": sized(1)}, after: tracked(files{"d/a.bin": sized(1)}), want: "attributes d/a.bin store_in_lfs"},
		{name: "folder exempts an old pointer", before: tracked(files{"d/a.bin": pointer(1)}),
			after: tracked(files{"d/a.bin": pointer(1), "d/.gitattributes": text("* -filter\n")}), want: "attributes d/a.bin track_in_lfs"},
		{name: "longest line", after: files{AttributesFile: sized(maxAttributesLine)}},
		{name: "line too long", after: files{AttributesFile: sized(maxAttributesLine + 1)}, want: "attributes .gitattributes"},
		{name: "most patterns", after: patterns(maxPatterns)},
		{name: "too many patterns", after: patterns(maxPatterns + 1), want: "attributes .gitattributes"},
	}
}

func totalsCases() []ruleCase {
	count := func(c *Contract) { c.MaxFiles = 2 }
	tree := func(c *Contract) { c.MaxTreeBytes = 10 }
	objects := func(c *Contract) { c.MaxLFSBytes = 10 }
	three := files{"a": sized(1), "b": sized(1), "d/c": sized(1)}
	return []ruleCase{
		{name: "most files", limits: count, after: files{"a": sized(1), "d/b": sized(1)}},
		{name: "too many files", limits: count, after: three, want: "max_files raise_limit"},
		{name: "too many files already", limits: count, before: three, after: files{"a": sized(2), "b": sized(1), "e": sized(1)}},
		{name: "most inline bytes", limits: tree, after: files{"a": sized(5), "b": sized(5)}},
		{name: "too many inline bytes", limits: tree, after: files{"a": sized(5), "b": sized(6)}, want: "max_tree_bytes raise_limit"},
		{name: "inline bytes shrink", limits: tree, before: files{"a": sized(20)}, after: files{"a": sized(19)}},
		{name: "most LFS bytes", limits: objects, after: tracked(files{"a.bin": pointer(5), "b.bin": pointer(5)})},
		{name: "too many LFS bytes", limits: objects, after: tracked(files{"a.bin": pointer(5), "b.bin": pointer(6)}), want: "max_lfs_bytes raise_limit"},
		{name: "LFS bytes shrink", limits: objects, before: tracked(files{"a.bin": pointer(20)}), after: tracked(files{"a.bin": pointer(19)})},
	}
}

// The two cases that an editor cannot build, an empty folder and a tree of billions of paths, are in TestTreesThatNoSubmitCouldMake.
func TestEveryRuleAtAndPastItsLimit(t *testing.T) {
	store := gitstore.Open(filepath.Join(t.TempDir(), "r.git"), gitstore.NewCache(1<<20))
	require.NoError(t, store.Init())
	for _, cases := range [][]ruleCase{pathCases(), contentCases(), attributesCases(), totalsCases()} {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				violations := c.check(t, store)
				if c.want == "" {
					require.Empty(t, violations)
					return
				}
				require.Len(t, violations, 1)
				got := violations[0]
				assert.Equal(t, strings.Fields(c.want), strings.Fields(got.Rule+" "+got.Path+" "+got.Remedy))
				assert.Contains(t, got.Message, got.Path[:min(len(got.Path), 300)], "the message names the path")
				assert.NotEmpty(t, got.Fix)
				assert.NotRegexp(t, "--|bothy |git ", got.Fix, "the fix speaks only of the API")
			})
		}
	}
}

func (c ruleCase) check(t *testing.T, store *gitstore.Store) []models.Violation {
	draft := store.NewDraft()
	defer draft.Close()
	write := func(tree files) gitstore.ID {
		editor := draft.Edit(gitstore.ID{})
		for path, file := range tree {
			require.NoError(t, editor.Set(path, file))
		}
		return editor.Write()
	}
	before, after := write(c.before), write(c.after)
	checker := Checker{Contract: Preset("files"), Objects: draft.Reader, Cache: NewAttributesCache(0)}
	first, err := checker.Check(gitstore.ID{}, before, Usage{})
	require.NoError(t, err)
	require.Empty(t, first.Violations)
	if c.limits != nil {
		c.limits(&checker.Contract)
	}
	report, err := checker.Check(before, after, first.Usage)
	require.NoError(t, err)
	return report.Violations
}

func TestDeletionsAtAndPastTheirLimit(t *testing.T) {
	limits := Contract{MaxDeletes: 3}
	assert.Empty(t, limits.CheckDeletes(3))
	violations := limits.CheckDeletes(4)
	require.Len(t, violations, 1)
	assert.Equal(t, "max_deletes", violations[0].Rule)
	assert.Equal(t, RemedyAllowMassDelete, violations[0].Remedy)
}

func TestARefusalListsABoundedNumberOfViolations(t *testing.T) {
	require.NoError(t, Refusal())
	for count, detail := range map[int]string{
		1:                 "cause 0",
		MaxViolations:     "cause 0 (and 999 more)",
		MaxViolations + 1: "cause 0, and there are at least 1000 more violations",
	} {
		violations := make([]models.Violation, count)
		for i := range violations {
			violations[i].Message = fmt.Sprint("cause ", i)
		}
		refusal := problem.From(Refusal(violations...))
		assert.Equal(t, detail, refusal.Detail)
		assert.Len(t, refusal.Facts.Violations, min(count, MaxViolations))
	}
}

func TestAPatchIsCheckedAsAWhole(t *testing.T) {
	preset := Preset("files")
	_, err := preset.Patched(models.ContractPatch{CompactAfter: new(preset.KeepCommits + 1)})
	require.NoError(t, err)
	_, err = preset.Patched(models.ContractPatch{CompactAfter: new(preset.KeepCommits)})
	require.ErrorContains(t, err, "must be larger than keep_commits")
	_, err = preset.Patched(models.ContractPatch{KeepBoth: &[]string{"[a"}})
	require.ErrorContains(t, err, "malformed")
}
