package merge

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// realMerge is a file that both parents of a public merge commit changed.
type realMerge struct{ Repo, Commit, Path, Base, Theirs, Mine, Committed, Git string }

func realMerges(t *testing.T) (cases []realMerge) {
	t.Helper()
	file, err := os.Open("../../../shared/merges/cases.jsonl.zst")
	if os.IsNotExist(err) {
		t.Skip("the public merges are not in ../shared/merges")
	}
	require.NoError(t, err)
	defer file.Close()
	text, err := zstd.NewReader(file)
	require.NoError(t, err)
	defer text.Close()
	for decoder := json.NewDecoder(text); decoder.More(); {
		var each realMerge
		require.NoError(t, decoder.Decode(&each))
		cases = append(cases, each)
	}
	return cases
}

// meaning is a file's lines in any order or, for JSON, its value with arrays in any order.
func meaning(path, text string) []string {
	var value any
	if strings.HasSuffix(path, ".json") && json.Unmarshal([]byte(text), &value) == nil {
		return []string{unordered(value)}
	}
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}

func unordered(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			parts = append(parts, unordered(element))
		}
	case map[string]any:
		for key, member := range value {
			parts = append(parts, key+":"+unordered(member))
		}
	default:
		return fmt.Sprintf("%#v", value)
	}
	slices.Sort(parts)
	return "(" + strings.Join(parts, ",") + ")"
}

func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		words[word] = true
	}
	return words
}

// wrongWords returns the words that a side added and the result lacks, and those that neither side has.
func wrongWords(base, theirs, mine, merged string) (wrong []string) {
	inBase, inTheirs, inMine, inMerged := wordsOf(base), wordsOf(theirs), wordsOf(mine), wordsOf(merged)
	for word := range wordsOf(theirs + " " + mine + " " + merged) {
		if inSide := inTheirs[word] || inMine[word]; inSide != inMerged[word] && (!inSide || !inBase[word]) {
			wrong = append(wrong, word)
		}
	}
	return wrong
}

// Set BOTHY_MERGES_OUT to a folder to read the merges that differ or are refused.
func TestRealMerges(t *testing.T) {
	counts := map[string]int{}
	for i, c := range realMerges(t) {
		got := Text(c.Path, []byte(c.Base), []byte(c.Theirs), []byte(c.Mine), Options{KeepBoth: defaultKeepBoth()})
		outcome := "agrees"
		if got.Conflict != "" {
			outcome = got.Conflict
		} else if !slices.Equal(meaning(c.Path, string(got.Content)), meaning(c.Path, c.Committed)) {
			outcome = "differs"
		}
		if got.Conflict == "" {
			assert.Empty(t, wrongWords(c.Base, c.Theirs, c.Mine, string(got.Content)), "case %d, %s", i, c.Path)
		}
		counts[c.Git+" in Git: "+outcome]++
		if out := os.Getenv("BOTHY_MERGES_OUT"); out != "" {
			folder := filepath.Join(out, c.Git+"-"+outcome, fmt.Sprint(i, "-", filepath.Base(c.Path)))
			require.NoError(t, os.MkdirAll(folder, 0o750))
			for name, text := range map[string]string{"base": c.Base, "theirs": c.Theirs, "mine": c.Mine, "committed": c.Committed, "merged": string(got.Content), "places": fmt.Sprintf("%+v", got.Places)} {
				require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
			}
		}
	}
	t.Log(counts)
	assert.GreaterOrEqual(t, counts["conflict in Git: agrees"], 160)
	// In one of the 90, both sides added the same key, and the committed file has it twice.
	assert.Equal(t, [2]int{89, 1}, [2]int{counts["clean in Git: agrees"], counts["clean in Git: differs"]})
}
