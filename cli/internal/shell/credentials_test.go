package shell_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
)

func TestCredentialsOutliveACommand(t *testing.T) {
	var lastSecret atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/locate") {
			_ = json.NewEncoder(w).Encode(models.Location{URL: "http://" + r.Host, Credential: "credential", ExpiresAt: time.Now().Add(time.Hour)})
			return
		}
		lastSecret.Store(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		w.Header().Set("Bothy-Forwarded", "other-cell")
		fmt.Fprint(w, "{}")
	}))
	defer server.Close()
	home := t.TempDir()
	sh, _, _ := newShell(map[string]string{"HOME": home})
	secretSent := func(token, repo string) any {
		client, err := sh.Connect(shell.Login{URL: server.URL, Token: token})
		require.NoError(t, err)
		_, err = client.Repo("acme", repo).Head(t.Context())
		require.NoError(t, err)
		return lastSecret.Load()
	}
	cached := func() []string {
		files, err := filepath.Glob(filepath.Join(home, ".cache", "bothy", "*", "*"))
		require.NoError(t, err)
		return files
	}

	assert.Equal(t, "first-token", secretSent("first-token", "files"))
	assert.Equal(t, "credential", secretSent("first-token", "files"))
	require.Len(t, cached(), 1)
	file := cached()[0]
	for path, private := range map[string]os.FileMode{file: 0o600, filepath.Dir(file): 0o700} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, private, info.Mode().Perm())
	}
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.NotContains(t, file+string(content), "first-token")

	require.NoError(t, os.WriteFile(file, content[:10], 0o600))
	assert.Equal(t, "first-token", secretSent("first-token", "files"), "a damaged file is passed over")
	assert.Equal(t, "credential", secretSent("first-token", "files"), "and replaced")

	require.NoError(t, os.Chtimes(file, time.Time{}, time.Now().Add(-48*time.Hour)))
	assert.Equal(t, "second-token", secretSent("second-token", "files"), "tokens share nothing")
	assert.Equal(t, "second-token", secretSent("second-token", "brain"), "nor do repositories")
	assert.NoFileExists(t, file, "old files go")

	require.NoError(t, sh.ForgetCredentials())
	assert.Empty(t, cached())
}
