package lfs

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

func TestPointersAreThoseOfGitLFS(t *testing.T) {
	file := filepath.Join(t.TempDir(), "f")
	require.NoError(t, os.WriteFile(file, []byte("hello"), 0o600))
	theirs, err := exec.Command(testenv.Program(t, "git-lfs", "apt-get install git-lfs"), "pointer", "--file", file).Output()
	require.NoError(t, err)

	parsed, ok := Parse(theirs)
	require.True(t, ok)
	require.Equal(t, PointerTo([]byte("hello")), parsed)
}

func TestDamagedPointersAreNeitherPointersNorText(t *testing.T) {
	good := string(PointerTo([]byte("hello")).Bytes())
	for _, damaged := range []string{
		strings.ReplaceAll(good, "\n", "\r\n"), strings.TrimSpace(good), "\n" + good, "\ufeff" + good, good + strings.Repeat("note\n", 1000),
		"<<<<<<< mine\n" + good + "=======\n", strings.Replace(good, "git-lfs.github", "hawser.github", 1), strings.Replace(good, "size 5", "size +5", 1),
	} {
		_, ok := Parse([]byte(damaged))
		require.False(t, ok, damaged)
		require.True(t, Resembles([]byte(damaged)), damaged)
	}
	require.False(t, Resembles([]byte("A pointer looks like this:\n"+good)))
}

func FuzzParse(f *testing.F) {
	f.Add(PointerTo([]byte("hello")).Bytes())
	f.Fuzz(func(t *testing.T, content []byte) {
		if pointer, ok := Parse(content); ok {
			require.True(t, bytes.Equal(content, pointer.Bytes()) && ValidOID(pointer.OID) && pointer.Size > 0 && Resembles(content))
		}
	})
}
