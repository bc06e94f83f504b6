package read_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/read"
	"bothy.example/bothy/server/internal/repo/read/search"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

// world is a repository whose names, content, messages and authors outside the folder "c/in" all depend on its word.
type world struct {
	owner, contractor Cell
	word              string
	random            *rand.Rand
	// seen is every reply that the contractor has had.
	seen []string
}

// varying matches the times, and the ids that are made from them.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|"(commit|tree)":"[0-9a-f]{40}"`)

func (w *world) note(what string, reply any, err error) {
	if err != nil {
		refusal := problem.From(err)
		require.NotEqual(w.owner.T, problem.Internal, refusal.Code, "%s: %v", what, err)
		reply = []any{refusal.Code, refusal.Detail, refusal.Hint, refusal.Facts}
	}
	encoded, err := json.Marshal(reply)
	require.NoError(w.owner.T, err)
	w.seen = append(w.seen, what+" "+varying.ReplaceAllString(string(encoded), "…"))
}

func (w *world) inside() string {
	return []string{"c/in/a.md", "c/in/b.md", "c/in/deep/d.md", "c/in/e.xyz"}[w.random.IntN(4)]
}

func (w *world) outside() string {
	return fmt.Sprintf([]string{"%s.md", "c/%s.md", "c/in%s/a.md", "%s/in/a.md"}[w.random.IntN(4)], w.word)
}

func (w *world) text(path string) string {
	if strings.HasSuffix(path, ".xyz") {
		return fmt.Sprintf("\x00binary %d", w.random.IntN(100))
	}
	return fmt.Sprintf("# Plan\n\nThe budget is %d.\n\nThe date is %d May.\n", w.random.IntN(3), w.random.IntN(3))
}

// ownerWrites makes a version or two, with the same effect on the folder in every world.
func (w *world) ownerWrites(step int) {
	hidden, path, known := w.owner.AsRun(w.word), w.inside(), w.owner.AsRun("known")
	secret := Put(w.outside(), strings.Repeat(fmt.Sprintf("The %s budget is %d.\n", w.word, step), len(w.word)))
	mixed := func(changes ...models.Change) {
		_, err := known.Submit(known.Ctx(), known.Grant, "", models.Submission{Base: new(known.State().Version), Message: w.word, Changes: changes})
		require.NoError(known.T, err)
	}
	_, exists := w.owner.Files()[path]
	switch text, fresh := w.text(path), fmt.Sprintf("%s/%d", w.word, step); w.random.IntN(5) {
	case 0:
		hidden.Land(secret, Put(fresh+".abc", "\x00"+w.word))
	case 1:
		mixed(secret, Put(path, text))
	case 2:
		if exists {
			mixed(Move(path, fresh))
			hidden.Land(Put(fresh, w.word))
		}
	case 3:
		if !exists {
			hidden.Land(Put(fresh, text+w.word))
			hidden.Land(Put(fresh, text))
			mixed(Move(fresh, path))
		}
	default:
		w.owner.Land(Put(path, text))
	}
}

func (w *world) contractorWrites() {
	c, path, dryRun := w.contractor.AsRun(fmt.Sprint("run", w.random.IntN(3))), w.inside(), w.random.IntN(3) == 0
	head := c.State().Version
	past := max(head-w.random.Int64N(5), 0)
	var result models.WriteResult
	var err error
	switch w.random.IntN(7) {
	case 0:
		result, err = c.Restore(c.Ctx(), c.Grant, "", models.RestoreRequest{Version: past, DryRun: dryRun})
	case 1:
		result, err = c.Revert(c.Ctx(), c.Grant, "", models.RevertRequest{Version: past, Base: new(max(head-1, 0)), SkipConflicts: dryRun, DryRun: dryRun && past%2 == 0, Diffs: true})
	case 2:
		result, err = c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: []string{"run0", "run1", "known"}[w.random.IntN(3)], SkipConflicts: dryRun})
	default:
		change := []models.Change{Put(path, w.text(path)), Put(path, w.text(path)), Remove(path), Move(path, w.inside()+".md"), Replace(path, "May", "June")}[w.random.IntN(5)]
		result, err = c.Submit(c.Ctx(), c.Grant, "", models.Submission{
			Base: &past, Changes: Changes{change}, DryRun: dryRun, Reads: [][]string{nil, nil, {""}, {"c"}}[w.random.IntN(4)],
			OnStale: []models.OnStale{models.OnStaleReplay, models.OnStaleReplay, models.OnStaleReject}[w.random.IntN(3)],
		})
	}
	w.note("write", result, err)
}

// readEverything returns all that a caller can read of one version.
func (w *world) readEverything(c Cell, version int64) {
	r, err := c.Reads.Open(c.Ctx(), c.Grant, read.Page{Version: &version})
	require.NoError(c.T, err)
	defer r.Close()
	record := func(what string) func(any, error) {
		return func(reply any, err error) {
			if c.Grant.ReadPaths != nil {
				w.note(fmt.Sprint(what, " at ", version), reply, err)
			}
		}
	}
	for _, path := range []string{"", "c", "c/in", "c/in/a.md", "c/in/b.md", "c/in/deep/d.md", "c/IN", ".gitattributes"} {
		record("tree " + path)(r.Tree(read.TreeQuery{Folder: path, Authors: true}))
		record("sorted " + path)(r.Tree(read.TreeQuery{Folder: path, Sorted: true, Hashes: true}))
		record("files " + path)(r.Tree(read.TreeQuery{Folder: path, Recursive: true, Authors: true}))
		record("log " + path)(r.Log(c.Ctx(), read.Filter{Path: path}))
		record("diff " + path)(r.Diff(c.Ctx(), nil, path))
		record("long diff " + path)(r.Diff(c.Ctx(), new(version/2), path))
		record("blame " + path)(r.Blame(c.Ctx(), path))
		record("manifest " + path)(r.Manifest(c.Ctx(), path))
	}
	runs, err := r.Runs(c.Ctx(), read.RunQuery{Seen: new(version / 2), Details: true})
	runs.Activity = nil // The twins may run in different quarters of an hour.
	record("runs")(runs, err)
	record("search")(r.Search(c.Ctx(), search.Query{Text: "budget", Count: true}, read.Selection{}))
	record("explore")(r.Explore(c.Ctx(), "what is the budget for May", 0, ""))
	state, err := r.CountedState()
	record("contract")([]any{state.Contract, state.Usage, state.Stored}, err)
	for _, from := range []*int64{nil, new(version / 2)} {
		stream, err := r.Snapshot(c.Ctx(), read.SnapshotRequest{From: from})
		require.NoError(c.T, err)
		var encoded bytes.Buffer
		require.NoError(c.T, stream(&encoded))
		header, files := decode(c.T, &encoded)
		record("snapshot")([]any{header, files}, nil)
		if from == nil && c.Grant.ReadPaths != nil {
			want := c.FilesAt(version)
			maps.DeleteFunc(want, func(path, _ string) bool { return !strings.HasPrefix(path, "c/in/") && path != ".gitignore" })
			require.Equal(c.T, slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(files)))
		}
	}
}

func decode(t testing.TB, stream io.Reader) (snapshot.Header, map[string]snapshot.File) {
	reader, err := snapshot.NewReader(stream)
	require.NoError(t, err)
	defer reader.Close()
	files := map[string]snapshot.File{}
	for file, _, err := reader.Next(); err != io.EOF; file, _, err = reader.Next() { //nolint:errorlint // The end is not wrapped.
		require.NoError(t, err)
		files[file.Path] = file
	}
	return reader.Header, files
}

func play(t *testing.T, seed uint64, word string) []string {
	owner := NewCell(t)
	w := world{owner: owner, contractor: owner.Reading("c/in"), word: word, random: rand.New(rand.NewPCG(seed, 0))}
	owner.SetContract(models.ContractPatch{KeepBoth: &[]string{"*.md", word + "/**", word + ".md"}, AllowSecrets: &[]string{"c/in/keys/**", "c/" + word + "/*"}})
	for step := range 40 {
		if w.random.IntN(2) == 0 {
			w.ownerWrites(step)
		} else {
			w.contractorWrites()
		}
	}
	for version := range owner.State().Version + 1 {
		// The owner reads first, and so fills the caches that the two share.
		w.readEverything(owner, version)
		w.readEverything(w.contractor, version)
	}
	owner.Verify()
	return w.seen
}

func TestAScopeCannotTellApartTwoRepositoriesThatDifferOutsideIt(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			first, second := play(t, seed, "alder"), play(t, seed, "zebrafinch")
			require.Len(t, second, len(first))
			for i := range first {
				require.Equal(t, first[i], second[i])
			}
		})
	}
}
