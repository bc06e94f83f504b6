package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/tests/harness"
)

func TestAHashBringsNothingFromAnotherProject(t *testing.T) {
	t.Parallel()
	const ours, theirs, memo = "/repos/mine/files", "/repos/acme/files", `{\rtf1 The secret is slate.}`
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateProject("acme")
	admin.Do("PUT", theirs+"/file?path=memo.pdf", memo).Want(200)
	admin.Do("PUT", theirs+"/file?path=plan.md", "The secret plan").Want(200)
	// This also leaves the objects and the text in the server's caches.
	require.Eventually(t, func() bool {
		return len(harness.Decode[models.SearchPage](admin.Do("GET", theirs+"/search?q=secret", nil)).Items) == 2
	}, harness.Patience, harness.Tick)
	head := harness.Decode[models.Head](admin.Do("GET", theirs+"/head", nil).Want(200))
	pointer := lfs.PointerTo([]byte(memo))
	object := fmt.Sprintf(`{"oid": %q, "size": %d}`, pointer.OID, pointer.Size)
	outsider := admin.CreateUser("olga")
	outsider.CreateProject("mine")

	t.Run("by LFS", func(t *testing.T) {
		batch := func(operation string) models.LFSTransfer {
			return harness.Decode[models.LFSBatchReply](outsider.Do("POST", ours+"/lfs/batch", fmt.Sprintf(`{"operation": %q, "objects": [%s]}`, operation, object)).Want(200)).Objects[0]
		}
		assert.Equal(t, http.StatusNotFound, batch("download").Error.Code)
		link := batch("upload").Actions["upload"].Href
		require.NotEmpty(t, link, "it does not even learn that the object exists")
		altered := strings.Replace(link, outsider.Locate("mine/files").RepoID, admin.Locate("acme/files").RepoID, 1)
		require.NotEqual(t, link, altered)
		// An upload link never allows GET, so only the PUT shows that the signature covers the repository.
		for _, request := range [][2]string{{"GET", link}, {"GET", altered}, {"PUT", altered}} {
			reply, err := harness.NewClient(t, request[1], "").Try(request[0], "", memo)
			require.NoError(t, err)
			reply.Want(http.StatusForbidden)
		}
	})
	t.Run("by a pointer", func(*testing.T) {
		outsider.Do("POST", ours+"/submit", `{"changes": [{"op": "put", "path": "a.pdf", "lfs": `+object+`}]}`).Want(422)
		outsider.Do("PUT", ours+"/file?path=a.pdf", pointer.Bytes()).Want(422)
	})
	t.Run("by Git", func(t *testing.T) {
		sandbox := harness.NewSandbox(t, outsider)
		sandbox.Run("git", "clone", outsider.GitURL("mine"), ".")
		for _, id := range []string{head.Commit, head.Tree} {
			_, err := sandbox.Try("git", "fetch", "origin", id)
			assert.Error(t, err)
		}
		// A commit that names their tree, in a pack that leaves the tree out.
		output := sandbox.Run("sh", "-ec", `commit=$(printf 'tree `+head.Tree+`\nparent %s\nauthor O <o@example.com> 1 +0000\ncommitter O <o@example.com> 1 +0000\n\nm\n' $(git rev-parse HEAD) | git hash-object -t commit -w --stdin)
			printf '%s %s refs/heads/main\000report-status0000' $(git rev-parse HEAD) $commit; echo $commit | git pack-objects -q --stdout`)
		reply, err := outsider.Try("POST", "/git/mine/files.git/git-receive-pack", fmt.Sprintf("%04x", 4+strings.Index(output, "0000PACK"))+output)
		require.NoError(t, err)
		assert.Contains(t, string(reply.Body), "ng refs/heads/main contract_violation")
	})
	assert.Zero(t, harness.Decode[models.Head](outsider.Do("GET", ours+"/head", nil).Want(200)).Version)
	assert.Empty(t, harness.Decode[models.SearchPage](outsider.Do("GET", ours+"/search?q=secret", nil).Want(200)).Items)
}
