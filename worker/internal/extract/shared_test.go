package extract

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/testenv"
)

type expectation struct {
	File     string
	Status   artifact.Status
	Contains []string
	Absent   []string
	SameLine [][]string `json:"same_line"`
}

func sharedExpectations(t *testing.T) (dir string, expectations []expectation) {
	dir = testenv.SharedDocuments(t)
	listing, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(listing, &expectations))
	require.NotEmpty(t, expectations)
	return dir, expectations
}

func TestSharedDocuments(t *testing.T) {
	dir, expectations := sharedExpectations(t)
	parser := newParser(t)
	for _, want := range expectations {
		t.Run(want.File, func(t *testing.T) {
			content, err := os.ReadFile(filepath.Join(dir, want.File))
			require.NoError(t, err)
			result, text := parseWith(t, parser, content, generousLimits())

			require.Equal(t, want.Status, result.Status, result.Reason)
			assert.False(t, result.Truncated, result.Reason)
			if result.Status != artifact.Encrypted {
				assert.Equal(t, filepath.Ext(want.File), "."+result.Metadata.Format)
			}
			assert.False(t, strings.ContainsAny(text, "\t\u00a0\u00ad\ufb01"), "the text is not clean")
			for _, phrase := range want.Contains {
				assert.Contains(t, text, phrase)
			}
			for _, phrase := range want.Absent {
				assert.NotContains(t, text, phrase)
			}
			for _, group := range want.SameLine {
				assert.True(t, slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
					return !slices.ContainsFunc(group, func(phrase string) bool { return !strings.Contains(line, phrase) })
				}), "no line holds all of %q", group)
			}
		})
	}
}

func TestSharedDocumentsCutInHalfAreNeverTakenForWhole(t *testing.T) {
	dir, expectations := sharedExpectations(t)
	parser := newParser(t)
	for _, want := range expectations {
		// Half of a web page or a plain message is just a shorter valid one, and half an image
		// still has its header.
		if slices.Contains([]string{".html", ".eml", ".png"}, filepath.Ext(want.File)) {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, want.File))
		require.NoError(t, err)
		result, _ := parseWith(t, parser, content[:len(content)/2], generousLimits())
		assert.Contains(t, []artifact.Status{artifact.Failed, artifact.Encrypted}, result.Status, want.File)
		assert.NotEmpty(t, result.Reason, want.File)
	}
}
