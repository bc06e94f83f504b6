package gitstore

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// appendLines publishes packs of a few commits each. Files grow, and now and then go back to what they were.
func appendLines(t *testing.T, store *Store, random *rand.Rand, head ID, packs int) ID {
	for range packs {
		draft := store.NewDraft()
		for range 1 + random.IntN(4) {
			var parent Commit
			if !head.IsZero() {
				parent, _ = draft.Commit(head)
			}
			editor, path := draft.Edit(parent.Tree), fmt.Sprintf("%d/%d.md", random.IntN(2), random.IntN(2))
			content := []byte(strings.Repeat("An opening line\n", 20))
			if file, _ := editor.Get(path); file.Exists() && random.IntN(60) > 0 {
				before, err := draft.Blob(file.ID)
				require.NoError(t, err)
				content = fmt.Appendln(before, random.Uint64())
			}
			require.NoError(t, editor.Set(path, NewFile(Regular, content)))
			head = commitTree(t, draft, editor.Write(), head)
		}
		require.NoError(t, draft.Publish())
		draft.Close()
	}
	return head
}

func TestJoinedPacksAreWhatGitReads(t *testing.T) {
	for seed := range uint64(3) {
		store, git := newStore(t)
		random := rand.New(rand.NewPCG(seed, 0))
		head := appendLines(t, store, random, ID{}, 20)
		// A pushed pack names its bases by id, and Git puts those that were left out last.
		pushed, err := store.Receive(strings.NewReader(stockGit(t, store, fmt.Sprintf("%s\n^%[1]s~20\n", head), "pack-objects", "--revs", "--thin", "--stdout")))
		require.NoError(t, err)
		require.NoError(t, git.Index(t.Context(), pushed))
		require.NoError(t, store.retire(store.knownPacks()[14:]))
		_, err = store.publishCopy(pushed.pack)
		require.NoError(t, err)

		for range 2 {
			head = appendLines(t, store, random, head, 2*minJoinedPacks)
			moveBranch(t, store, head)
			before := stockGit(t, store, "", "cat-file", "--batch", "--batch-all-objects")
			require.NoError(t, Git{path: "not needed"}.Repack(t.Context(), store, math.MaxInt64))

			require.Equal(t, 1, store.PackCount())
			require.Equal(t, before, stockGit(t, store, "", "cat-file", "--batch", "--batch-all-objects"))
			require.Empty(t, stockGit(t, store, "", "fsck", "--strict", "--no-dangling"))
			joined := store.knownPacks()[0]
			chains := stockGit(t, store, "", "verify-pack", "--stat-only", joined.path+".idx")
			require.NotRegexp(t, fmt.Sprintf("length = %d:", maxWrittenDepth+1), chains)
			require.Regexp(t, "length = 20:", chains, "deltas reach across the packs")
		}
	}
}

func TestJoiningDoesNotCopyDamage(t *testing.T) {
	store, git := newStore(t)
	appendLines(t, store, rand.New(rand.NewPCG(1, 0)), ID{}, minJoinedPacks)
	path := store.knownPacks()[0].path + ".pack"
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, bytes.Replace(data, []byte("opening"), []byte("OPENING"), 1), 0o600))

	require.ErrorContains(t, git.Repack(t.Context(), store, math.MaxInt64), "is damaged")
	packs, err := store.listPacks()
	require.NoError(t, err)
	require.Len(t, packs, minJoinedPacks)
}

func TestAnIndexReachesPastTwoGiB(t *testing.T) {
	store, _ := newStore(t)
	placed := map[ID]placement{{0xff}: {offset: 5 << 30, crc: 1}, {0}: {offset: 12, crc: 2}, {7}: {offset: 2 << 30, crc: 3}}
	index := encodeIndex(placed, make([]byte, idSize))
	require.Equal(t, fmt.Sprintf("12 %s (00000002)\n2147483648 %s (00000003)\n5368709120 %s (00000001)\n", ID{0}, ID{7}, ID{0xff}), stockGit(t, store, string(index), "show-index"))
}
