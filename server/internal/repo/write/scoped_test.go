package write_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/commit"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func TestAScopeNamesOnlyTheObjectsThatItHasOrCanRead(t *testing.T) {
	owner := NewCell(t)
	c := owner.Reading("in")
	hidden, earlier := "\x00"+strings.Repeat("hidden", 20_000), "\x00earlier"
	owner.Seed(Content{"out/scan.bin": hidden, "in/old.bin": earlier})
	owner.Land(Remove("in/old.bin"))
	pointer, absent := lfs.PointerTo([]byte(hidden)), lfs.PointerTo([]byte("\x00absent"))
	text := string(pointer.Bytes())

	for _, changes := range []Changes{
		{Put("in/a.bin", text)},
		{AppendTo("in/a.bin", text)},
		{Put("in/a.bin", "x"+text), Replace("in/a.bin", "xversion", "version")},
		{Put("in/a.bin", string(absent.Bytes()))},
	} {
		_, err := c.Replay(c.State().Version, changes...)
		require.Equal(t, []string{"lfs_object in/a.bin"}, Rules(t, err))
	}
	c.Land(Put("in/a.txt", "x\n"))
	c.Land(AppendTo("in/a.txt", text))
	_, err := c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: c.State().Version - 1})
	require.Error(t, err, "an undo cannot leave the pointer either")

	readable := lfs.PointerTo([]byte(earlier))
	uploads, err := c.Uploads(c.Ctx(), c.Grant, []lfs.Pointer{pointer, absent, readable})
	require.NoError(t, err)
	require.Equal(t, []bool{true, true, false}, []bool{uploads[0].Link != nil, uploads[1].Link != nil, uploads[2].Link != nil})
	downloads, err := c.Reads.Downloads(c.Ctx(), c.Grant, []lfs.Pointer{pointer, absent, readable})
	require.NoError(t, err)
	require.Equal(t, downloads[1], downloads[0])
	require.NotNil(t, downloads[2].Link)
	_, err = c.Replay(c.State().Version, Put("in/a.bin", text))
	require.Equal(t, []string{"lfs_object in/a.bin"}, Rules(t, err), "asking for a link proves nothing")

	owner.SetContract(models.ContractPatch{MaxInlineBytes: new(int64(1000))})
	for path, content := range (Content{"in/same.bin": hidden, "in/new.bin": hidden + "new"}) {
		change, err := c.Stage(c.Ctx(), c.Grant, path, nil, strings.NewReader(content))
		require.NoError(t, err)
		other := owner.Reading("other")
		_, err = other.Replay(c.State().Version, models.Change{Op: models.ChangeOpPut, Path: "other/a.bin", LFS: change.LFS})
		require.Equal(t, []string{"lfs_object other/a.bin"}, Rules(t, err), "an upload is no proof for another scope")
		c.Land(change)
		require.Equal(t, content, c.Files()[path])
	}
	attributes := func() string { return owner.FilesAt(c.State().Version)[".gitattributes"] }
	owner.Land(AppendTo(".gitattributes", "*.own -text\n"), Put("out/a.odd", "\x00"))
	c.Land(Put("in/a.odd", "\x00"))
	for _, line := range []string{"*.own -text", "/out/a.odd", "/in/a.odd"} {
		require.Contains(t, attributes(), line)
	}
	c.Land(Put("in/back.bin", string(readable.Bytes())), Move("in/new.bin", "in/moved.bin"))
	for object, err := range c.Config.Blobs.List(c.Ctx(), lfs.KeyPrefix(RepoID)) {
		require.NoError(t, err)
		require.True(t, lfs.ValidOID(strings.TrimPrefix(object.Key, lfs.KeyPrefix(RepoID))), "%s is a second copy", object.Key)
	}
	c.Verify()
}

func TestAScopesRefusalsAreTheSameWhateverIsOutside(t *testing.T) {
	owner := NewCell(t)
	c := owner.Reading("c/in", "C2")
	refusals := func() (all []string) {
		for _, changes := range []Changes{{Put("c/out.md", "x")}, {Remove("c")}, {Move("c/out.md", "c/in/a")}, {Move("c/in/a", "c/out.md")}, {Put(".gitignore", "")}} {
			_, err := c.Replay(c.State().Version, changes...)
			Refused(t, err, problem.Forbidden)
			all = append(all, err.Error())
		}
		_, err := c.Submit(c.Ctx(), c.Grant, "", models.Submission{Base: new(int64(0)), Reads: []string{"c/out.md"}, Changes: Changes{Put("c/in/a", "x")}})
		Refused(t, err, problem.Forbidden)
		_, err = c.Restore(c.Ctx(), c.Grant, "", models.RestoreRequest{Paths: []string{"c/out.md"}})
		Refused(t, err, problem.NotFound)
		return append(all, err.Error())
	}
	before := refusals()
	owner.Seed(Content{"c/out.md": "x", "c2/a": "x"})
	require.Equal(t, before, refusals())

	_, err := c.Replay(c.State().Version, Put("C2/a", "x"))
	require.Equal(t, []string{"name_collision C2"}, Rules(t, err))
	require.NotContains(t, err.Error(), "c2")
	for _, changes := range []Changes{{Link("c/in/l", "../out.md")}, {Link("c/in/l", "../absent")}, {Link("c/in/d/l", "../x"), Move("c/in/d/l", "c/in/l")}} {
		_, err = c.Replay(c.State().Version, changes...)
		require.Equal(t, []string{"link c/in/l"}, Rules(t, err))
	}
	_, err = c.Submit(c.Ctx(), c.Grant, "", models.Submission{DryRun: true, Changes: Changes{Link("c/in/d/l", "../x")}})
	require.NoError(t, err)
	owner.SetContract(models.ContractPatch{MaxFiles: new(int64(4))})
	_, err = c.Replay(c.State().Version, Put("c/in/a", "x"))
	require.Equal(t, []string{"max_files "}, Rules(t, err))
	require.NotContains(t, err.Error(), "5")
}

func TestAScopeUndoesNothingThatItCannotUndoInFull(t *testing.T) {
	const line = "The price is forty pounds for each box.\n"
	for name, test := range map[string]struct {
		run, later Changes
		want       problem.Code
	}{
		"its own work":           {run: Changes{AppendTo("in/a.md", line), Put("in/b.xyz", "\x00")}, later: Changes{Put("out/b.md", "b")}},
		"a run that wrote both":  {run: Changes{AppendTo("in/a.md", line), Put("out/a.md", line)}, want: problem.Forbidden},
		"a run that is outside":  {run: Changes{Put("out/a.md", line)}, want: problem.NotFound},
		"a file that has left":   {run: Changes{AppendTo("in/a.md", line)}, later: Changes{Move("in/a.md", "out/a.md")}, want: problem.Conflict},
		"a new one that left":    {run: Changes{Put("in/b.md", line)}, later: Changes{Move("in/b.md", "out/b.md")}, want: problem.Conflict},
		"a text that has left":   {run: Changes{AppendTo("in/a.md", line)}, later: Changes{Put("in/a.md", "# Prices\n\n"), Put("out/a.md", line)}, want: problem.Conflict},
		"a text that is deleted": {run: Changes{AppendTo("in/a.md", line)}, later: Changes{Put("in/a.md", "# Prices\n\n")}},
	} {
		t.Run(name, func(t *testing.T) {
			owner := NewCell(t)
			owner.Seed(Content{"in/a.md": "# Prices\n\n"})
			version := owner.AsRun("r").Land(test.run...)
			if test.later != nil {
				owner.AsRun("later").Land(test.later...)
			}
			c := owner.Reading("in")
			_, revertErr := c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: version, DryRun: true})
			_, undoErr := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "r"})
			for _, err := range []error{revertErr, undoErr} {
				if test.want == "" {
					require.NoError(t, err)
					require.Equal(t, "# Prices\n\n", c.Files()["in/a.md"])
					continue
				}
				Refused(t, err, test.want)
				require.NotContains(t, err.Error(), "out/")
			}
		})
	}
}

func TestAReceiptOfAWiderScopeNamesNoFile(t *testing.T) {
	owner := NewCell(t)
	version := owner.Seed(Content{"out/a.md": "a"})
	revert := models.RevertRequest{Version: version}
	first, err := owner.Revert(owner.Ctx(), owner.Grant, "key", revert)
	require.NoError(t, err)
	require.NotEmpty(t, first.Changes)

	c := owner.Reading("in")
	resent, err := c.Revert(c.Ctx(), c.Grant, "key", revert)
	require.NoError(t, err)
	outcome, _, err := c.Outcome(c.Ctx(), c.Grant, commit.OutcomeQuery{Key: "key"})
	require.NoError(t, err)
	require.Equal(t, resent, outcome.Result)
	require.Equal(t, first.Version, resent.Version)
	require.Empty(t, resent.Changes)
	require.NotEqual(t, first.Tree, resent.Tree)
}
