package formats_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

func TestEveryReleasedFormatCanBePurged(t *testing.T) {
	for _, archive := range archives(t, "testdata") {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			dir, known := unpack(t, archive)
			options := harness.Options{Data: filepath.Join(dir, "data")}
			admin := harness.Start(t, options).As(known.Admin)
			admin.Do("POST", files+"/purge", `{"paths": ["old.md"], "texts": ["once"]}`).Want(http.StatusOK)
			require.Equal(t, "[purged]\n", string(download(t, admin, files+"/file?path=[purged].md")))
			require.NotContains(t, string(download(t, admin, files+"/history?limit=1000")), "old.md")
			for _, action := range []string{"", "repo", "repo.purge"} {
				require.Contains(t, string(download(t, admin, "/projects/acme/audit?action="+action)), `"repo.purge"`)
			}
			runBothyd(t, options, 0, "check")
		})
	}
}
