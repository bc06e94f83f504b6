package formats_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

const factsFile = "facts.json"

// facts records the tokens of a fixture, and what the server that wrote it replied.
type facts struct {
	Admin, Writer, Reader, Agent string
	AgentExpires                 time.Time
	Extractor                    int
	FirstResult                  json.RawMessage
	// SubAgent may read only the folder "notes". Format 1 has none.
	SubAgent string
	// Replies and Files are keyed by route.
	Replies map[string]json.RawMessage
	Files   map[string][]byte
}

func (f facts) resend(server *harness.Server) harness.Reply {
	writer := server.As(f.Writer)
	writer.Header.Set("Idempotency-Key", "once")
	return writer.Do("POST", files+"/submit", `{"message": "Once", "changes": [{"op": "put", "path": "once.md", "text": "once\n"}]}`)
}

func unpack(t *testing.T, archive string) (dir string, known facts) {
	dir = t.TempDir()
	output, err := exec.Command("tar", "--no-same-owner", "-xzmf", archive, "-C", dir).CombinedOutput()
	require.NoError(t, err, "%s", output)
	encoded, err := os.ReadFile(filepath.Join(dir, factsFile))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &known))
	require.NotEmpty(t, known.Replies)
	require.NotEmpty(t, known.Files)
	return dir, known
}

func runBothyd(t *testing.T, storage harness.Options, wantStatus int, args ...string) string {
	t.Helper()
	command := harness.Command(t, slices.Concat(args, []string{"--data", storage.Data}, storage.Flags)...)
	command.Env = append(command.Env, storage.Env...)
	output, err := command.CombinedOutput()
	require.Equal(t, wantStatus, command.ProcessState.ExitCode(), "%v: %s", err, output)
	return string(output)
}

func download(t *testing.T, client *harness.Client, route string) []byte {
	reply := client.Do("GET", route, nil)
	if reply.Status == http.StatusTemporaryRedirect {
		var err error
		reply, err = harness.NewClient(t, reply.Header.Get("Location"), "").Try("GET", "", nil)
		require.NoError(t, err)
	}
	return reply.Want(http.StatusOK).Body
}

func executeSQL(t *testing.T, database, statement string, args ...any) {
	db, err := sql.Open("sqlite", database)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(statement, args...)
	require.NoError(t, err)
}

func archives(t *testing.T, dir string) []string {
	found, err := filepath.Glob(filepath.Join(dir, "*.tar.gz"))
	require.NoError(t, err)
	require.NotEmpty(t, found)
	return found
}

func TestEveryReleasedFormatOpens(t *testing.T) {
	emptyCell := func(t *testing.T) harness.Options { return newCell(t, t.TempDir()).Options }
	for _, archive := range archives(t, "testdata") {
		t.Run(filepath.Base(archive)+" as a data folder", func(t *testing.T) {
			t.Parallel()
			dir, known := unpack(t, archive)
			options := harness.Options{Data: filepath.Join(dir, "data")}
			// A resend key expires after a day, so the fixture's keys are made new again.
			executeSQL(t, filepath.Join(options.Data, "ledger.db"), "UPDATE receipts SET stored_at = ?", time.Now().UnixMilli())
			server := known.start(t, options)
			requireCompatible(t, known.FirstResult, known.resend(server).Want(http.StatusOK).Body, "the resend")
			known.requireIntact(t, server)
			runBothyd(t, harness.Options{Data: options.Data}, 0, "check")
		})
		for name, backend := range map[string]func(*testing.T) harness.Options{"one machine": embeddedStorage, "a cell": emptyCell} {
			t.Run(filepath.Base(archive)+" restored to "+name, func(t *testing.T) {
				t.Parallel()
				dir, known := unpack(t, archive)
				options := backend(t)
				runBothyd(t, options, 0, "restore", filepath.Join(dir, "backup"))
				server := harness.Start(t, options)
				known.requireResentOnce(t, server)
				known.requireIntact(t, server)
				runBothyd(t, options, 0, "check")
			})
		}
	}
}

func embeddedStorage(t *testing.T) harness.Options { return harness.Options{Data: t.TempDir()} }

// start runs a server without the worker role as long as the extractor's version is the fixture's, so that any
// parsed text must come from the fixture.
func (f facts) start(t *testing.T, options harness.Options) *harness.Server {
	if f.Extractor == artifact.ExtractorsVersion() {
		options.Flags = append(options.Flags, "--roles", "control,proxy,git")
	}
	return harness.Start(t, options)
}

func (f facts) requireIntact(t *testing.T, server *harness.Server) {
	admin, reader := server.As(f.Admin), server.As(f.Reader)
	for route, want := range f.Replies {
		requireCompatible(t, want, admin.Do("GET", route, nil).Want(http.StatusOK).Body, route)
	}
	for route, want := range f.Files {
		assert.Equal(t, want, download(t, reader, route), route)
	}
	reader.Do("GET", files+"/file?path=old.md&version=1", nil).Want(http.StatusGone)
	reader.Do("PUT", files+"/file?path=new.md", "text").Want(http.StatusForbidden)
	require.Eventually(t, func() bool {
		return slices.ContainsFunc(harness.Decode[models.ManifestPage](reader.Do("GET", files+"/manifest", nil)).Items, func(item models.ManifestItem) bool {
			return item.Path == "memo.rtf" && item.Status == models.ManifestItemStatusReady
		})
	}, harness.Patience, harness.Tick)
	assert.Contains(t, string(download(t, reader, files+"/text?path=memo.rtf")), memo)

	// The fixture's agent token has the longest lifetime allowed, ten years, and is not used once it has expired.
	if agent := server.As(f.Agent); time.Until(f.AgentExpires) > time.Hour {
		agent.Do("PUT", files+"/file?path=new.md", "text").Want(http.StatusForbidden)
		agent.Do("PUT", files+"/file?path=notes/new.md", "text").Want(http.StatusOK)
	}
	if sub := server.As(f.SubAgent); f.SubAgent != "" && time.Until(f.AgentExpires) > time.Hour {
		sub.Do("GET", files+"/file?path=notes/new.md", nil).Want(http.StatusOK)
		sub.Do("GET", files+"/file?path=old.md", nil).Want(http.StatusNotFound)
		sub.Do("GET", brain+"/head", nil).Want(http.StatusNotFound)
	}
	server.As(f.Writer).Do("POST", "/repos/acme/brain/undo", `{"run": "night-7"}`).Want(http.StatusOK)
	reader.Do("GET", brain+"/file?path=index.md", nil).Want(http.StatusNotFound)
}

// requireCompatible expects a JSON reply to equal the old one, except for members that a later server has added.
func requireCompatible(t *testing.T, old, now []byte, what string) {
	var want, got any
	require.NoError(t, json.Unmarshal(old, &want))
	require.NoError(t, json.Unmarshal(now, &got))
	require.Equal(t, want, withoutAdded(want, got), what)
}

func withoutAdded(want, got any) any {
	switch got := got.(type) {
	case map[string]any:
		known, _ := want.(map[string]any)
		delete(known, "last_used_at") // The test itself uses the tokens.
		for name := range got {
			if member, ok := known[name]; ok {
				got[name] = withoutAdded(member, got[name])
			} else {
				delete(got, name)
			}
		}
	case []any:
		known, _ := want.([]any)
		for i := range min(len(known), len(got)) {
			got[i] = withoutAdded(known[i], got[i])
		}
	}
	return got
}

// Newer formats of the journal, parsed text, the snapshot stream and the checkout are tested in their own
// packages.
func TestANewerFormatIsRefused(t *testing.T) {
	const newer, advice = 1000, "run a newer bothyd"
	for _, name := range []string{"data/bothy.json", "data/catalog.db", "data/ledger.db", "data/blobs/.format", "backup/backup.json", "backup/blobs/.format"} {
		t.Run(name, func(t *testing.T) {
			dir, _ := unpack(t, "testdata/1.tar.gz")
			switch path := filepath.Join(dir, name); filepath.Ext(name) {
			case ".db":
				executeSQL(t, path, fmt.Sprint("PRAGMA user_version = ", newer))
			case ".json":
				require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, `{"format": %d}`, newer), 0o600))
			default:
				require.NoError(t, os.WriteFile(path, fmt.Appendln(nil, newer), 0o600))
			}
			storage, args := harness.Options{Data: filepath.Join(dir, "data")}, []string{"serve", "--listen", "127.0.0.1:0"}
			if name[0] == 'b' {
				storage = embeddedStorage(t)
				args = []string{"restore", filepath.Join(dir, "backup")}
			}
			assert.Contains(t, runBothyd(t, storage, 1, args...), advice)
		})
	}
	t.Run("a repository's state in the ledger", func(t *testing.T) {
		dir, known := unpack(t, "testdata/1.tar.gz")
		executeSQL(t, filepath.Join(dir, "data/ledger.db"), "UPDATE heads SET state = ?", fmt.Appendf(nil, `{"format": %d}`, newer))
		reply := harness.Start(t, harness.Options{Data: filepath.Join(dir, "data")}).As(known.Admin).Do("GET", files+"/head", nil)
		assert.Contains(t, string(reply.Want(http.StatusServiceUnavailable).Body), "format 1000")
	})
	t.Run("the catalog in Redis", func(t *testing.T) {
		server := services.Redis(t)
		client := redis.NewClient(&redis.Options{Addr: server.Address})
		defer client.Close()
		require.NoError(t, client.Set(t.Context(), redisdb.Prefix("_catalog")+"format", newer, 0).Err())
		assert.Contains(t, runBothyd(t, embeddedStorage(t), 1, "serve", "--listen", "127.0.0.1:0", "--redis", server.URL), advice)
	})
}
