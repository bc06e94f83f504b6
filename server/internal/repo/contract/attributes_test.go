package contract

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

func TestAttributesAgreeWithGit(t *testing.T) {
	git := testenv.Program(t, "git", "apt-get install git")
	dir := t.TempDir()
	require.NoError(t, exec.Command(git, "init", "-q", dir).Run())
	require.NoError(t, os.Mkdir(filepath.Join(dir, "d"), 0o700))
	paths := []string{"a.pdf", "A.PDF", "d/a.pdf", "d/e/a.pdf", "d/e/b.csv", "my file.bin", "d/my file.bin", "x[1].dat", "{a,b}.dat", `q".dat`, "noext", "d/noext", "a.tar.gz", "한.dat", "e/d/a.pdf"}
	patterns := []string{"*.pdf", "*.[pP][dD][fF]", "*", "/a.pdf", "d/*", "d/**", "**/e/*", "d/", "e/*.csv", "my[[:space:]]file.bin", `"my file.bin"`, `x\[1\].dat`, "{a,b}.dat", "*.tar.gz", "noext", "?.pdf", "[!a]*", "d/**/a.pdf", "*.p*"}
	settings := []string{"filter=lfs diff=lfs -text", "filter=lfs", "-filter", "!filter", "filter=other", "text"}

	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		// Files as people save them: with CRLF, indented, or after a byte order mark.
		end, indent := []string{"\n", "\r\n"}[random.IntN(2)], []string{"", "\t"}[random.IntN(2)]
		files := map[string][]byte{}
		for _, name := range []string{AttributesFile, "d/" + AttributesFile} {
			files[name] = []byte([]string{"", byteOrderMark}[random.IntN(2)])
			for range random.IntN(4) {
				files[name] = append(files[name], indent+patterns[random.IntN(len(patterns))]+" "+settings[random.IntN(len(settings))]+end...)
			}
		}
		managed := map[string]bool{}
		for range random.IntN(4) {
			managed[paths[random.IntN(len(paths))]] = true
		}
		files[AttributesFile] = JoinManaged(managed, files[AttributesFile])
		parsed, _ := SplitManaged(files[AttributesFile])
		require.Equal(t, managed, parsed)
		for name, content := range files {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		}
		output, err := exec.Command(git, append([]string{"-C", dir, "-c", "core.ignorecase=false", "check-attr", "-z", "filter", "--"}, paths...)...).Output()
		require.NoError(t, err)

		attributes := NewAttributes(nil, NewAttributesCache(0), func(path string) (gitstore.File, error) {
			return gitstore.NewFile(gitstore.Regular, files[path]), nil
		})
		for i, path := range paths {
			inLFS, err := attributes.InLFS(path)
			require.NoError(t, err)
			require.Equal(t, strings.Split(string(output), "\x00")[3*i+2] == "lfs", inLFS, "seed %d: %s under %q", seed, path, files)
		}
	}
}
