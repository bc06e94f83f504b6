package checkout_test

import (
	"archive/zip"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
)

// TestFormat1StillOpens works offline on a checkout that an earlier build wrote.
// The archive is never made again: a new format gets one of its own.
func TestFormat1StillOpens(t *testing.T) {
	archive, err := zip.OpenReader("testdata/format1.zip")
	require.NoError(t, err)
	defer archive.Close()
	s := (&project{t: t}).folder()
	require.NoError(t, os.CopyFS(s.root, archive))

	location, err := checkout.Find(s.root)
	require.NoError(t, err)
	assert.Equal(t, "acme", location.Project)
	assert.Equal(t, []string{"modify edited.md", "delete gone.md", "modify held.py", "both_edited clash.py"}, s.status())

	assert.EqualValues(t, 4, s.resolve(checkout.Mine, "clash.py").Version)
	s.run(func(c *checkout.Checkout) error { return c.Discard(t.Context(), []string{"gone.md", "held.py"}) })
	for path, want := range (files{"clash.py": "mine\n", "gone.md": "bye\n", "held.py": "theirs\n"}) {
		assert.Equal(t, want, s.read(path))
	}
}
