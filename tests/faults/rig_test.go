package faults_test

import (
	"flag"
	"net/http"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv/dynamo"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

const routes = "/api/v1/repos/acme/files"

var long = flag.Bool("long", false, "run the faults at length") //nolint:gochecknoglobals // A test flag must be a global.

// rig is the storage of one backend, with a load balancer in front of its servers.
type rig struct {
	t       *testing.T
	storage harness.Options
	front   *harness.Front
	// redis is nil on the embedded backend.
	redis *services.RedisServer
	// table is nil unless the ledger is in DynamoDB.
	table   *dynamo.Server
	servers []*harness.Server
	admin   *harness.Client
	// storeFolders has the files of Redis and of the bucket.
	storeFolders []string
	// ledgerPlace is how holdersOf names the ledger.
	ledgerPlace string
}

func embedded(t *testing.T) *rig {
	return &rig{t: t, front: harness.NewFront(t), ledgerPlace: "ledger.db", storage: harness.Options{Data: filepath.Join(t.TempDir(), "data")}}
}

func cell(t *testing.T) *rig {
	r := embedded(t)
	r.storage.Data = harness.SharedData(t)
	s3 := services.S3(t)
	r.redis = services.Redis(t)
	r.storage.Flags = []string{"--redis", r.redis.URL, "--s3-bucket", s3.Bucket, "--s3-endpoint", s3.Endpoint}
	r.storage.Env = s3.Env()
	r.storeFolders, r.ledgerPlace = []string{r.redis.Dir, s3.Dir}, ".aof"
	return r
}

// dynamoCell keeps its ledger on a stand-in for DynamoDB, which throttles calls, loses replies and lets transactions collide.
func dynamoCell(t *testing.T) *rig {
	r := cell(t)
	r.table, r.ledgerPlace = dynamo.Start(t), "DynamoDB"
	r.table.Inject(dynamo.Sometimes(1, 30))
	r.storage.Flags = append(r.storage.Flags, r.table.Flags()...)
	return r
}

func onEveryBackend(t *testing.T, test func(*testing.T, *rig)) {
	onBothBackends(t, test)
	t.Run("dynamodb", func(t *testing.T) { test(t, dynamoCell(t)) })
}

func onBothBackends(t *testing.T, test func(*testing.T, *rig)) {
	for name, build := range map[string]func(*testing.T) *rig{"embedded": embedded, "cell": cell} {
		t.Run(name, func(t *testing.T) { test(t, build(t)) })
	}
}

func onEmbedded(t *testing.T, test func(*testing.T, *rig)) { test(t, embedded(t)) }

// start adds a server. The first also makes the project.
func (r *rig) start(flags ...string) *harness.Server {
	options := r.storage
	options.Front = r.front
	options.Flags = slices.Concat(options.Flags, flags)
	server := harness.Start(r.t, options)
	r.servers = append(r.servers, server)
	if r.admin == nil {
		r.admin = server.Admin()
		r.admin.CreateProject("acme")
	}
	return server
}

func (r *rig) call(method, route string, body any) harness.Reply {
	r.t.Helper()
	reply, err := r.admin.Try(method, routes+route, body)
	require.NoError(r.t, err)
	return reply
}

// check runs "bothyd check", which includes "git fsck --strict" and every LFS object.
func (r *rig) check() {
	r.t.Helper()
	command := harness.Command(r.t, slices.Concat([]string{"check", "--data", r.storage.Data}, r.storage.Flags)...)
	command.Env = append(command.Env, r.storage.Env...)
	output, err := command.CombinedOutput()
	require.NoError(r.t, err, "%s", output)
}

// versions maps each message in history to its version, and expects none twice.
func (r *rig) versions() map[string]int64 {
	r.t.Helper()
	versions := map[string]int64{}
	for cursor := ""; ; {
		page := harness.Decode[models.HistoryPage](r.call(http.MethodGet, "/history?since_version=0&limit=1000&cursor="+cursor, nil).Want(http.StatusOK))
		for _, item := range page.Items {
			require.Zero(r.t, versions[item.Message], "%q landed twice", item.Message)
			versions[item.Message] = item.Version
		}
		cursor = page.Next
		if cursor == "" {
			return versions
		}
	}
}
