// Package cell_test runs cells of real processes: bothyd, redis-server and versitygw.
package cell_test

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
	"bothy.example/bothy/tests/journeys"
)

// cell is one Redis, bucket and data folder, and a load balancer for its replicas.
type cell struct {
	t        testing.TB
	redis    *services.RedisServer
	s3       *services.S3Server
	front    *harness.Front
	options  harness.Options
	replicas []*harness.Server
}

func newCell(t testing.TB, flags ...string) *cell { return newCellOn(t, services.Redis(t), flags...) }

func newCellOn(t testing.TB, ledger *services.RedisServer, flags ...string) *cell {
	c := &cell{t: t, redis: ledger, s3: services.S3(t), front: harness.NewFront(t)}
	c.options = harness.Options{
		Data:  harness.SharedData(t),
		Flags: append([]string{"--redis", c.redis.URL, "--s3-bucket", c.s3.Bucket, "--s3-endpoint", c.s3.Endpoint}, flags...),
		Env:   c.s3.Env(),
	}
	return c
}

// start adds replicas behind the load balancer.
func (c *cell) start(replicas int, flags ...string) *cell {
	for range replicas {
		c.replicas = append(c.replicas, c.process(c.front, flags...))
	}
	return c
}

// process starts a bothyd on the cell's storage. The front is nil for one that only other bothyd processes call.
func (c *cell) process(front *harness.Front, flags ...string) *harness.Server {
	options := c.options
	options.Front = front
	options.Flags = slices.Concat(options.Flags, flags)
	return harness.Start(c.t, options)
}

// createAcme creates the project "acme" on a cell that has its own control plane, and returns the administrator's
// client.
func (c *cell) createAcme() *harness.Client {
	admin := c.replicas[0].Admin()
	admin.CreateProject("acme")
	return admin
}

// stopAndCheck stops the replicas before it runs "git fsck", because a repack could otherwise remove packs that
// Git is reading.
func (c *cell) stopAndCheck() {
	for _, replica := range c.replicas {
		replica.Stop()
	}
	harness.Fsck(c.t, c.options.Data)
}

func (c *cell) redisClient() *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: c.redis.Address})
	c.t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestJourneys(t *testing.T) {
	journeys.Run(t, func(t testing.TB) journeys.Deployment {
		c := newCell(t).start(2)
		return journeys.Deployment{URL: c.front.URL, AdminToken: c.replicas[0].AdminToken(), Servers: c.replicas}
	})
}

func TestACellRunsOnAClusterAndBehindSentinel(t *testing.T) {
	t.Parallel()
	for _, ledger := range []*services.RedisServer{services.RedisCluster(t), services.RedisSentinel(t, services.Redis(t))} {
		admin := newCellOn(t, ledger).start(1).createAcme()
		startLoad(t, admin, "acme").finish()
		exchangeLargeFiles(t, admin)
	}
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, harness.Patience, harness.Tick, what)
}

func route(project, action string) string { return "/repos/" + project + "/files/" + action }

func appendLine(path, line string) models.Submission {
	return models.Submission{Message: line, Changes: []models.Change{{Op: "append", Path: path, Text: new(line + "\n")}}}
}

func submit(client *harness.Client, project string, submission models.Submission) harness.Reply {
	return client.Do(http.MethodPost, route(project, "submit"), submission)
}

func read(client *harness.Client, project, path string) string {
	return string(client.Do(http.MethodGet, route(project, "file?path="+url.QueryEscape(path)), nil).Want(http.StatusOK).Body)
}

// requireOutage expects the refusal that tells a client to try again.
func requireOutage(t *testing.T, reply harness.Reply) {
	t.Helper()
	reply.Want(http.StatusServiceUnavailable)
	require.NotEmpty(t, reply.Header.Get("Retry-After"))
}
