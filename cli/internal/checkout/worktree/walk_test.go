package worktree

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

type collector struct {
	mu    sync.Mutex
	found []string
}

func (*collector) Form(path string) string  { return path }
func (*collector) Wants(string) bool        { return true }
func (*collector) Known(string, Stamp) bool { return false }
func (*collector) Ignored(string, bool)     {}
func (*collector) Nested(string)            {}

func (c *collector) Found(path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.found = append(c.found, path)
}

func walked(t *testing.T, tree *Tree) []string {
	t.Helper()
	var c collector
	require.NoError(t, tree.Walk(&c))
	slices.Sort(c.found)
	return c.found
}

func TestAWalkLeavesOutWhatIsNotTheCheckouts(t *testing.T) {
	tree, root := newTree(t)
	for _, path := range []string{"a.md", "_parsed/a.pdf.txt", "docs/_parsed/b.md", ".git/config", "lib/.git/config", "lib/c.go", "brain/" + StateFile, "brain/d.md"} {
		write(t, root, path, "x")
	}
	require.NoError(t, os.Symlink("lib", filepath.Join(root, "link")))
	assert.Equal(t, []string{"a.md", "docs/_parsed/b.md", "lib/c.go", "link"}, walked(t, tree))
}

func TestIgnoreFilesAreReadAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"plain": ".env\n*.tmp\n", "no last line end": ".env\n*.tmp", "CRLF": ".env\r\n*.tmp\r\n",
		"BOM": "\ufeff.env\n*.tmp\n", "trailing spaces": ".env  \n\n# why\n*.tmp \r\n",
		"CR": ".env\r*.tmp\r", "a name that ends in CR": ".env\n*.tmp\na.md\r\r\n",
		"UTF-16": "\xff\xfe.\x00e\x00n\x00v\x00\r\x00\n\x00*\x00.\x00t\x00m\x00p\x00",
	} {
		tree, root := newTree(t)
		for path, text := range map[string]string{".gitignore": text, ".env": "", "a.tmp": "", "a.md": ""} {
			write(t, root, path, text)
		}
		assert.Equal(t, []string{".gitignore", "a.md"}, walked(t, tree), name)
	}
}

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	program := testenv.Program(t, "git", "install Git")
	tree, root := newTree(t)
	git := func(args ...string) string {
		command := exec.Command(program, args...)
		command.Dir, command.Env = root, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := command.Output()
		require.NoError(t, err)
		return string(out)
	}
	git("init", "-q")
	for _, dir := range []string{"", "a/", "a/b/", "a/b/a/", "b/", "b/x.log/"} {
		for _, name := range []string{"x.md", "y.log", "c", "{x,y}", "#h", "!n", "s p ", "~$d"} {
			write(t, root, dir+name, "")
		}
	}
	parts := []string{"a", "b", "c", "*", "**", "*.log", "x.*", "?.md", "[xy].*", "[!x].*", "[a-b]", "{x,y}", `\#h`, `\!n`, `s p\ `, "~$*", "x**", "[", "#h"}
	random := rand.New(rand.NewPCG(1, 2))
	maybe := func(text string) string { return []string{text, "", ""}[random.IntN(3)] }
	for range 300 {
		var described strings.Builder
		for _, file := range []string{".gitignore", "a/.gitignore"} {
			var text strings.Builder
			for range random.IntN(5) {
				text.WriteString(maybe("!") + maybe("/") + maybe(parts[random.IntN(5)]+"/") + maybe(parts[random.IntN(5)]+"/") + parts[random.IntN(len(parts))] + maybe("/") + "\n")
			}
			write(t, root, file, text.String())
			fmt.Fprintf(&described, "%s:\n%s", file, &text)
		}
		want := strings.FieldsFunc(git("ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"), func(r rune) bool { return r == 0 })
		require.ElementsMatch(t, want, walked(t, tree), described.String())
	}
}
