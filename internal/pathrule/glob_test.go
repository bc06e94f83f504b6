package pathrule_test

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/testenv"
)

func TestGlobsAgreeWithGit(t *testing.T) {
	program := testenv.Program(t, "git", "apt-get install git")
	dir := t.TempDir()
	git := func(input string, args ...string) []string {
		command := exec.Command(program, append([]string{"-c", "core.ignorecase=false"}, args...)...)
		command.Dir = dir
		command.Stdin = strings.NewReader(input)
		command.Env = []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
		output, err := command.Output()
		require.NoError(t, err)
		return strings.Split(string(output), "\x00")
	}
	git("", "init", "-q")
	paths := []string{"a.pdf", "A.PDF", "d", "x/d", "d/a.pdf", "d/e/a.pdf", "d/e/b.csv", "e/d/a.pdf", "my file.bin", "x[1].dat",
		"{a,b}.dat", "a.dat", "a}.dat", "v1.txt", "vx.txt", "a.tar.gz", "한.dat", ".hidden", "a*b", "[a"}
	patterns := []string{"*", "**", "/**", "/*", "*.pdf", "*.[pP][dD][fF]", "/a.pdf", "d", "/d", "d/*", "d/**", "**/d", "**/e/*", "d/**/a.pdf", "*/a.pdf",
		"e/*.csv", "my[[:space:]]file.bin", "v[[:digit:]].txt", "v[![:digit:]].txt", `x\[1\].dat`, "x[1].dat", "{a,b}.dat", `\{a,b\}.dat`, "a}.dat",
		"?.pdf", "[!a]*", "[^a]*", "[a-c].*", "*.p*", "a**f", `a\*b`, "[a", "한.*", ".*"}
	for class := range strings.FieldsSeq("alnum alpha blank cntrl digit graph lower print punct space upper xdigit") {
		patterns = append(patterns, "c[[:"+class+":]]c", "c[![:"+class+":]]c")
	}
	// Git matches a class against one byte, and Glob against one character, so these are all ASCII.
	for _, character := range " !-.09:@AFGZ[]_`afgz{~" {
		paths = append(paths, "c"+string(character)+"c")
	}

	// Each pattern gets a folder of its own, so that two runs of Git answer for all.
	var queries []string
	for i, pattern := range patterns {
		folder := filepath.Join(dir, fmt.Sprint(i))
		require.NoError(t, os.Mkdir(folder, 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, ".gitattributes"), []byte(pattern+" hit\n"), 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(folder, ".gitignore"), []byte(pattern+"\n"), 0o600))
		for _, file := range paths {
			queries = append(queries, fmt.Sprint(i, "/", file))
		}
	}
	attributes := git(strings.Join(queries, "\x00"), "check-attr", "-z", "--stdin", "hit")
	ignored := git(strings.Join(queries, "\x00"), "check-ignore", "-z", "--stdin")

	for i, query := range queries {
		pattern, file := patterns[i/len(paths)], paths[i%len(paths)]
		glob := pathrule.NewGlob(pattern)
		assert.Equal(t, attributes[3*i+2] == "set", glob.Match(file), "attributes: %s on %s", pattern, file)
		// Git also ignores everything in an ignored folder.
		matched := false
		for prefix := file; prefix != "."; prefix = path.Dir(prefix) {
			matched = matched || glob.Match(prefix)
		}
		assert.Equal(t, slices.Contains(ignored, query), matched, "ignore: %s on %s", pattern, file)
	}
}
