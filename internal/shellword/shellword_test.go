package shellword_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/shellword"
)

func TestAShellReadsBackTheWord(t *testing.T) {
	for _, word := range []string{"", "a b", "it's", "$HOME", "`echo a`", "*", "~", "a;b", `a\`, "two\nlines", "résumé.md", "#1"} {
		command := exec.Command("sh", "-c", `printf '[%s]' `+shellword.Quote(word))
		command.Dir = t.TempDir()
		output, err := command.Output()
		require.NoError(t, err)
		assert.Equal(t, "["+word+"]", string(output))
	}
}

func TestPlainWordsStayBare(t *testing.T) {
	for _, word := range []string{"notes/résumé.md", "http://127.0.0.1:7420"} {
		assert.Equal(t, word, shellword.Quote(word))
	}
}
