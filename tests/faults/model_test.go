package faults_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// request is a write with a name of its own, or a read of the register.
type request struct {
	write string
	// replaces says that the write puts its name in the register.
	replaces bool
	// base is the version that the head must be, or -1.
	base int64
}

type outcome struct {
	version          int64
	content          string
	refused, unknown bool
}

type repository struct {
	version  int64
	register string
}

// step is a repository that takes one request at a time.
func step(state, input, output any) (legal bool, next any) {
	now, in, out := state.(repository), input.(request), output.(outcome)
	switch {
	case in.write == "":
		return out.version == now.version && out.content == now.register, now
	case in.base >= 0 && in.base != now.version:
		return out.refused, now
	}
	if now.version++; in.replaces {
		now.register = in.write
	}
	return !out.refused && out.version == now.version, now
}

// seed makes version 1, where the model starts.
func (r *rig) seed() {
	r.call(http.MethodPost, "/submit", models.Submission{Message: "seed", Changes: []models.Change{{Op: models.ChangeOpPut, Path: register, Text: new("seed")}}}).Want(http.StatusOK)
}

func linearizable(operations []porcupine.Operation) porcupine.CheckResult {
	model := porcupine.Model{Init: func() any { return repository{1, "seed"} }, Step: step}
	return porcupine.CheckOperationsTimeout(model, operations, 10*time.Minute)
}

// verify stops the clients, and checks what they were told against one another, against
// history and against the files.
func (c *clients) verify() {
	c.t.Helper()
	require.Eventually(c.t, func() bool { return c.t.Failed() || c.pushed.Load() > 0 }, harness.Patience, harness.Tick)
	c.stop()
	landed, end := c.versions(), int64(time.Since(c.began))
	var settled []porcupine.Operation
	var appended []string
	for _, operation := range c.operations {
		in, out := operation.Input.(request), operation.Output.(outcome)
		if out.unknown && landed[in.write] == 0 {
			continue
		} else if out.unknown {
			out = outcome{version: landed[in.write]}
			operation.Output, operation.Return = out, end
		}
		if in.write != "" {
			require.Equal(c.t, out.version, landed[in.write], "the version of %s", in.write)
			delete(landed, in.write)
		}
		if in.write != "" && !in.replaces {
			appended = append(appended, in.write)
		}
		settled = append(settled, operation)
	}
	require.Equal(c.t, map[string]int64{"seed": 1}, landed, "versions that nobody was told of")
	require.Equal(c.t, porcupine.Ok, linearizable(settled))
	require.True(c.t, slices.Equal(slices.Sorted(slices.Values(appended)), c.loggedLines()), "each appended line is in the head once")
	c.check()
	c.t.Logf("%d submits and %d pushes were acknowledged, in %d operations", c.acknowledged.Load(), c.pushed.Load(), len(settled))
}

func (r *rig) loggedLines() (lines []string) {
	for _, item := range harness.Decode[models.TreePage](r.call(http.MethodGet, "/tree?path=logs&recursive=true&limit=1000", nil).Want(http.StatusOK)).Items {
		lines = append(lines, strings.Fields(string(r.call(http.MethodGet, "/file?path="+item.Path, nil).Want(http.StatusOK).Body))...)
	}
	slices.Sort(lines)
	return lines
}

// awaitProgress returns once more submits have landed than could have been under way.
func (c *clients) awaitProgress(submits int64) {
	c.t.Helper()
	goal := c.acknowledged.Load() + submits
	require.Eventually(c.t, func() bool { return c.t.Failed() || c.acknowledged.Load() >= goal }, 2*harness.Patience, harness.Tick)
}

// Two servers with the same history and separate stores are replicas whose swap compares nothing.
func TestTheCheckerFailsWhenTheSwapIsBroken(t *testing.T) {
	first := embedded(t)
	first.start()
	first.seed()
	second, backup := embedded(t), t.TempDir()
	require.NoError(t, harness.Command(t, "backup", backup, "--data", first.storage.Data).Run())
	require.NoError(t, harness.Command(t, "restore", backup, "--data", second.storage.Data).Run())
	second.front, second.admin = first.front, first.admin
	second.start()

	c := &clients{rig: first, began: time.Now()}
	for _, name := range []string{"a", "b"} {
		called := time.Now()
		reply := c.persist(http.MethodPost, "/submit", name, models.Submission{Base: new(int64(1)), Changes: []models.Change{{Op: models.ChangeOpPut, Path: register, Text: &name}}}, false)
		c.record(called, request{write: name, replaces: true, base: 1}, outcome{version: harness.Decode[models.WriteResult](reply.Want(http.StatusOK)).Version})
	}

	require.Equal(t, porcupine.Ok, linearizable(c.operations[:1]))
	require.Equal(t, porcupine.Illegal, linearizable(c.operations))
}
