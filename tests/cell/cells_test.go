package cell_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// fleet is a control plane that shares no storage with its cells. Each cell holds the project of its own name.
type fleet struct {
	t       *testing.T
	control *harness.Server
	admin   *harness.Client
}

func newFleet(t *testing.T, flags ...string) fleet {
	control := harness.Start(t, harness.Options{Flags: append([]string{"--roles", "control"}, flags...)})
	return fleet{t: t, control: control, admin: control.Admin()}
}

func (f fleet) addCell(name string, replicas int) *cell {
	c := newCell(f.t, "--cell", name, "--roles", "proxy,git,worker", "--control-url", f.control.URL)
	c.options.Env = append(c.options.Env, "BOTHYD_CELL_TOKEN="+f.admin.CreateCellToken(name))
	c.start(replicas)
	eventually(f.t, "the cell registers", func() bool {
		cells := harness.Decode[models.CellPage](f.admin.Do(http.MethodGet, "/cells", nil).Want(http.StatusOK))
		return slices.ContainsFunc(cells.Items, func(cell models.Cell) bool { return cell.Name == name })
	})
	f.admin.CreateProject(name)
	location := f.admin.Locate(name + "/files")
	require.Equal(f.t, []string{name, c.front.URL}, []string{location.Cell, location.URL}, "the emptiest cell gets a new repository")
	return c
}

// credentialClient returns a client that calls a project's cell with a credential, and therefore needs no control
// plane.
func (f fleet) credentialClient(project string) *harness.Client {
	location := f.admin.Locate(project + "/files")
	return harness.NewClient(f.t, location.URL, location.Credential)
}

func TestTwoCellsServeEveryoneWhileReplicasAreKilled(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	east, west := f.addCell("east", 2), f.addCell("west", 1)
	person := clone(t, f.admin, "east")
	picture := randomBinary()
	agents := []*harness.Sandbox{checkout(t, f.admin, "east"), checkout(t, f.admin, "east"), checkout(t, f.admin, "west")}
	writers := startLoad(t, f.credentialClient("east"), "east")

	var working sync.WaitGroup
	var done atomic.Bool
	stop := func() { done.Store(true); working.Wait() }
	defer stop()
	submitted := make([][]string, len(agents))
	for i, agent := range agents {
		working.Go(func() {
			for n := 0; n == 0 || !done.Load(); n++ {
				note := fmt.Sprintf("note-%d-%d.md", i, n)
				agent.Write(note, note)
				output, status := withStatus(agent.Try("bothy", "submit", "-m", note))
				if status == 6 || status == 7 { // Running the command again is safe.
					output, status = withStatus(agent.Try("bothy", "submit", "-m", note))
				}
				if !assert.Zero(t, status, output) {
					return
				}
				submitted[i] = append(submitted[i], note)
			}
		})
	}
	for _, replica := range east.replicas {
		replica.Kill()
		writers.awaitProgress()
		person.Run("git", "pull", "--rebase")
		replica.Start()
		writers.awaitProgress()
	}
	stop()
	writers.finish()

	for project, notes := range map[string][]string{"east": slices.Concat(submitted[:2]...), "west": submitted[2]} {
		var landed []string
		for _, item := range history(f.admin, project) {
			if strings.HasPrefix(item.Message, "note-") {
				landed = append(landed, item.Message)
			}
		}
		require.ElementsMatch(t, notes, landed)

		person := clone(t, f.admin, project)
		for _, note := range notes {
			require.Equal(t, note, person.Read(note))
		}
		person.Write("picture.png", picture)
		commit(person, "Add a picture")
		person.Run("git", "push")
		require.Equal(t, picture, harness.NewSandbox(t, f.admin).Run("bothy", "cat", "--repo", project, "picture.png"))
	}
	east.stopAndCheck()
	west.stopAndCheck()
}

func TestCellsStandApart(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	east, west := f.addCell("east", 1), f.addCell("west", 1)
	note := appendLine("note.md", "a line")

	stray := harness.NewClient(t, west.front.URL, f.credentialClient("east").Token)
	for _, project := range []string{"east", "west"} {
		submit(stray, project, note).Want(http.StatusUnauthorized)
	}
	// A token, unlike a credential, works at any address.
	submit(harness.NewClient(t, west.front.URL, f.admin.Token), "east", note).Want(http.StatusOK)

	f.admin.Do(http.MethodPatch, "/cells/east", models.UpdateCellRequest{Open: false}).Want(http.StatusOK)
	for _, project := range []string{"second", "third"} {
		f.admin.CreateProject(project)
		require.Equal(t, "west", f.admin.Locate(project+"/files").Cell, "a closed cell gets no repositories")
	}

	east.replicas[0].Kill()
	east.redis.Stop()
	east.s3.Stop()
	requireOutage(t, submit(f.admin, "east", note))
	submit(f.admin, "west", note).Want(http.StatusOK)
	require.Equal(t, "a line\n", clone(t, f.admin, "west").Read("note.md"))

	east.redis.Start()
	east.s3.Start()
	east.replicas[0].Start()
	require.Equal(t, "a line\n", read(f.admin, "east", "note.md"))
}

func TestHeldCredentialsOutliveTheControlPlane(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	east := f.addCell("east", 1)
	holder := f.credentialClient("east")
	agent := checkout(t, f.admin, "east")

	f.control.Kill()
	east.replicas[0].Kill()
	east.replicas[0].Start() // It finds the keys in its data folder.
	submit(holder, "east", appendLine("rest.md", "a line")).Want(http.StatusOK)
	agent.Write("agent.md", "a line\n")
	agent.Run("bothy", "submit", "-m", "Add a note")
	require.Equal(t, "a line\n", clone(t, holder, "east").Read("agent.md"))
	withToken := harness.NewClient(t, east.front.URL, f.admin.Token)
	requireOutage(t, submit(withToken, "east", appendLine("rest.md", "refused")))

	f.control.Flags = append(f.control.Flags, "--credential-lifetime", "1s")
	f.control.Start()
	eventually(t, "tokens work again", func() bool { return withToken.Do(http.MethodGet, route("east", "head"), nil).Status == http.StatusOK })
	brief := f.credentialClient("east")
	f.control.Kill()
	eventually(t, "the credential expires all the same", func() bool {
		return brief.Do(http.MethodGet, route("east", "head"), nil).Status == http.StatusUnauthorized
	})
}

func TestKeysRotateUnderLoad(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.addCell("east", 2)
	writers := startLoad(t, f.credentialClient("east"), "east")
	signers := map[string]bool{}
	for range 3 {
		f.admin.Do(http.MethodPost, "/keys/rotate", nil).Want(http.StatusNoContent)
		fresh := f.credentialClient("east")
		header, _, _ := strings.Cut(fresh.Token, ".")
		signers[header] = true
		for range 4 {
			submit(fresh, "east", appendLine("fresh.md", "signed by the new key")).Want(http.StatusOK)
		}
	}
	require.Len(t, signers, 3)
	writers.finish()
	require.Empty(t, writers.failures)
}
