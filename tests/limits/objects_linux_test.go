package limits_test

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/tests/harness"
)

func (c cappedServer) repoFolder() string {
	return filepath.Join(c.server.Data, "repos", c.Locate("acme/files").RepoID+".git")
}

func TestAPushKeepsOnlyWhatItsCommitsReach(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c cappedServer) {
		p := c.newPack()
		stray := p.blob(noise(0, mib))
		// The one file is a delta of the stray object.
		p.addLargeDelta(stray, mib, "kept", copyBytes)
		content := "kept" + noise(0, mib)[mib-copyBytes:]
		p.commit(p.tree("100644", objectID(plumbing.BlobObject, []byte(content)), 1, 1), "m")
		require.Contains(t, string(c.push(p).Body), "Landed")

		assert.Equal(t, content, string(c.call(http.MethodGet, routes+"/file?path=0", nil).Want(http.StatusOK).Body))
		sandbox := harness.NewSandbox(t, c.Client)
		sandbox.Run("git", "--git-dir", c.repoFolder(), "fsck", "--strict")
		assert.NotContains(t, sandbox.Run("git", "--git-dir", c.repoFolder(), "cat-file", "--batch-all-objects", "--batch-check"), hex.EncodeToString(stray))
	})
}

func TestAPaddedPackIsRefused(t *testing.T) {
	c := newCapped(t)
	p := c.newPack()
	p.commit(p.nestedTrees("text", 1, 1, 1), "m")
	c.requireRefusal("padded", func() harness.Reply {
		return c.call(http.MethodPost, gitRoutes+"/git-receive-pack", slices.Concat(p.request(), make([]byte, mib)))
	})
}

func TestOnlyWhatARetainedVersionReachesCanBeFetched(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c cappedServer) {
		for i := range 3 {
			c.call(http.MethodPut, fmt.Sprintf("%s/file?path=a.md&base=%d", routes, i), fmt.Sprint("text ", i)).Want(http.StatusOK)
		}
		sandbox := harness.NewSandbox(t, c.Client)
		sandbox.Run("git", "clone", "--filter=blob:none", c.GitURL("acme"), ".")
		assert.Equal(t, "text 0", strings.TrimSpace(sandbox.Run("git", "show", "HEAD~2:a.md")), "a partial clone fetches old files by id")

		// A write that lost its swap leaves such objects, and so did a push to an earlier release.
		stored := func(script string) string {
			return strings.TrimSpace(sandbox.Run("env", "GIT_DIR="+c.repoFolder(), "sh", "-ec",
				"id=$("+script+"); echo $id | git pack-objects -q $GIT_DIR/objects/pack/pack >/dev/null; echo $id"))
		}
		blob := stored("echo stray | git hash-object -w --stdin")
		parent := stored("git -c user.name=A -c user.email=a@example.com commit-tree -m parent main^{tree}")
		child := stored("git -c user.name=A -c user.email=a@example.com commit-tree -m child -p " + parent + " main^{tree}")
		for _, version := range []string{"0", "2"} {
			for _, id := range []string{blob, child} {
				output, err := sandbox.Try("git", "-c", "protocol.version="+version, "fetch", "origin", id)
				require.Error(t, err)
				assert.Contains(t, output, "no retained version has the object "+id)
			}
		}
		unshallow := fmt.Sprintf("0032want %s\n0035shallow %s\n0016deepen 2147483647\n00000009done\n", c.head().Commit, child)
		assert.Contains(t, string(c.call(http.MethodPost, gitRoutes+"/git-upload-pack", unshallow).Body), "no retained version has")
		sandbox.Run("sh", "-ec", "git clone -q --depth=1 "+c.GitURL("acme")+" shallow && git -C shallow fetch -q --unshallow")
	})
}

// batch asks for the link to one object.
func (c cappedServer) batch(operation models.LFSBatchRequestOperation, pointer lfs.Pointer) models.LFSTransfer {
	request := models.LFSBatchRequest{Operation: operation, Objects: []models.LFSObject{{OID: pointer.OID, Size: pointer.Size}}}
	return harness.Decode[models.LFSBatchReply](c.call(http.MethodPost, routes+"/lfs/batch", request).Want(http.StatusOK)).Objects[0]
}

func TestAnUploadThatNoVersionNamesCannotBeDownloaded(t *testing.T) {
	c := newCapped(t)
	pointer := lfs.PointerTo([]byte("content"))
	reply, err := harness.NewClient(t, c.batch("upload", pointer).Actions["upload"].Href, "").Try(http.MethodPut, "", "content")
	require.NoError(t, err)
	reply.Want(http.StatusOK)
	assert.Empty(t, c.batch("download", pointer).Actions)
	c.call(http.MethodPut, routes+"/file?path=a.bin", pointer.Bytes()).Want(http.StatusOK)
	assert.NotEmpty(t, c.batch("download", pointer).Actions)
}
