package journeys_test

import (
	"testing"

	"bothy.example/bothy/tests/harness"
	"bothy.example/bothy/tests/journeys"
)

func TestEmbedded(t *testing.T) {
	journeys.Run(t, func(t testing.TB) journeys.Deployment {
		server := harness.Start(t, harness.Options{})
		return journeys.Deployment{URL: server.URL, AdminToken: server.AdminToken(), Servers: []*harness.Server{server}}
	})
}
