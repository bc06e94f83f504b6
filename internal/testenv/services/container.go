package services

import (
	"context"
	"io"
	"net/netip"
	"testing"
	"time"

	docker "github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/stretchr/testify/require"
	"github.com/testcontainers/testcontainers-go"

	"bothy.example/bothy/internal/testenv"
)

type container struct{ testcontainers.Container }

// newContainer binds a fixed port, since Docker would choose another at each start.
func newContainer(t testing.TB, recipe recipe, port string) runner {
	t.Helper()
	if !dockerAnswers(t.Context()) {
		testenv.Missing(t, recipe.program, recipe.howToGet+", or start a Docker engine")
	}
	created, err := testcontainers.GenericContainer(t.Context(), testcontainers.GenericContainerRequest{
		ContainerRequest: testcontainers.ContainerRequest{
			Image: recipe.image, Cmd: recipe.arguments("0.0.0.0", port, "/tmp"), Env: recipe.env,
			ExposedPorts: []string{port + "/tcp"},
			HostConfigModifier: func(host *docker.HostConfig) {
				host.PortBindings = network.PortMap{
					network.MustParsePort(port + "/tcp"): {{HostIP: netip.MustParseAddr("127.0.0.1"), HostPort: port}},
				}
			},
		},
	})
	testcontainers.CleanupContainer(t, created)
	require.NoError(t, err)
	return container{created}
}

func dockerAnswers(ctx context.Context) (answers bool) {
	defer func() { _ = recover() }() // testcontainers panics when it finds no engine.
	provider, err := testcontainers.NewDockerProvider()
	if err != nil {
		return false
	}
	defer provider.Close()
	return provider.Health(ctx) == nil
}

func (c container) start() error { return c.Start(context.Background()) }

func (c container) kill() error { return c.Stop(context.Background(), new(time.Duration)) }

func (c container) output() string {
	logs, err := c.Logs(context.Background())
	if err != nil {
		return err.Error()
	}
	defer logs.Close()
	text, _ := io.ReadAll(logs)
	return string(text)
}
