package cell_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// auditLog reads a whole log in pages of two, and returns a line for each entry.
func auditLog(client *harness.Client, query string) (lines []string) {
	for cursor, more := "", true; more; {
		page := harness.Decode[models.AuditPage](client.Do("GET", "/projects/east/audit?limit=2&cursor="+cursor+query, nil).Want(http.StatusOK))
		for _, entry := range page.Items {
			line := entry.Action + " " + entry.Repo + entry.Subject
			for _, change := range entry.Changes {
				line += fmt.Sprintf(" %s>%s", change.From, change.To)
			}
			lines = append(lines, line)
		}
		cursor, more = page.Next, page.Next != ""
	}
	return lines
}

func TestTheAuditLogHasWhatACellDidAndOutlastsARepository(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "--undelete-window", "1s", "--maintenance-interval", "100ms")
	east := f.addCell("east", 1)
	east.replicas[0].Flags = append(east.replicas[0].Flags, "--maintenance-interval", "100ms")
	direct := f.credentialClient("east")

	// The control plane is down, and the cell dies before it next hears from it.
	f.control.Stop()
	direct.Do("PATCH", route("east", "contract"), `{"max_deletes": 1}`).Want(http.StatusOK)
	direct.Do("PATCH", route("east", "contract"), `{"max_deletes": 1}`).Want(http.StatusOK)
	east.replicas[0].Kill()
	f.control.Start()
	requireOutage(t, f.admin.Do("GET", "/projects/east/audit", nil))
	requireOutage(t, f.admin.Do("GET", "/projects/east/usage", nil))
	assert.Equal(t, []string{"member.add admin >owner"}, auditLog(f.admin, "&action=member"))
	east.replicas[0].Start()

	brain := harness.Decode[models.Repository](f.admin.Do("POST", "/projects/east/repos", `{"name": "brain"}`).Want(http.StatusCreated))
	for _, limit := range []int{2, 3, 4} {
		f.admin.Do("PATCH", "/repos/east/brain/contract", fmt.Sprintf(`{"max_deletes": %d}`, limit)).Want(http.StatusOK)
	}
	folder := filepath.Join(east.options.Data, "repos", brain.ID+".git")
	require.DirExists(t, folder)
	f.admin.Do("DELETE", "/projects/east/repos/brain", nil).Want(http.StatusNoContent)
	eventually(t, "the cell removes the repository", func() bool {
		_, err := os.Stat(folder)
		return os.IsNotExist(err)
	})
	assert.Equal(t, []string{
		"repo.delete brain", "contract.change brain 3>4", "contract.change brain 2>3", "contract.change brain 100>2", "repo.create brain >files",
		"contract.change files 100>1", "repo.create files >files", "member.add admin >owner", "project.create east",
	}, auditLog(f.admin, ""))
	usage := harness.Decode[models.ProjectUsage](f.admin.Do("GET", "/projects/east/usage", nil).Want(http.StatusOK))
	require.Len(t, usage.Repos, 1)
	assert.Positive(t, usage.StoredBytes)
}
