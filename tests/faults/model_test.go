package faults_test

import (
	"cmp"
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

// request is a write, identified by its unique name, or a read of the register if write is empty.
type request struct {
	write string
	// replaces says that the write puts its name in the register.
	replaces bool
	// base is the version that the head must be at for the write to land, or -1 if any will do.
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

// step is the sequential model: it applies one request to a repository, and reports whether the observed outcome
// is legal.
func step(state, input, output any) (legal bool, next any) {
	now, in, out := state.(repository), input.(request), output.(outcome)
	switch {
	case in.write == "":
		return out.version == now.version && out.content == now.register, now
	case in.base >= 0 && in.base != now.version:
		return out.refused, now
	}
	now.version++
	if in.replaces {
		now.register = in.write
	}
	return !out.refused && out.version == now.version, now
}

// seed makes version 1, where the model starts.
func (r *rig) seed() {
	r.call(http.MethodPost, "/submit", models.Submission{Message: "seed", Changes: []models.Change{{Op: models.ChangeOpPut, Path: register, Text: new("seed")}}}).Want(http.StatusOK)
}

// linearizable checks the history one segment at a time, because porcupine's memory grows with the square of a
// history's length. A segment ends at a moment when no request is in flight, so every legal order passes through
// that point.
func linearizable(operations []porcupine.Operation) porcupine.CheckResult {
	rest := slices.SortedFunc(slices.Values(operations), func(a, b porcupine.Operation) int { return cmp.Compare(a.Call, b.Call) })
	for state := (repository{1, "seed"}); len(rest) > 0; {
		length := 1
		for busyUntil := rest[0].Return; length < len(rest) && rest[length].Call <= busyUntil; length++ {
			busyUntil = max(busyUntil, rest[length].Return)
		}
		model := porcupine.Model{Init: func() any { return state }, Step: step}
		if result := porcupine.CheckOperationsTimeout(model, rest[:length], time.Minute); result != porcupine.Ok {
			return result
		}
		state = state.after(rest[:length])
		rest = rest[length:]
	}
	return porcupine.Ok
}

// after returns the state that legal operations leave, which follows from the versions that they got.
func (r repository) after(operations []porcupine.Operation) repository {
	var replacedIn int64
	for _, operation := range operations {
		in, out := operation.Input.(request), operation.Output.(outcome)
		r.version = max(r.version, out.version)
		if in.replaces && out.version > replacedIn {
			r.register = in.write
			replacedIn = out.version
		}
	}
	return r
}

// firstSeen returns the time at which any client first saw a version. A push that created that version and got no
// answer must have taken effect by then.
func (c *clients) firstSeen(version int64) int64 {
	first := int64(time.Since(c.began))
	for _, operation := range c.operations {
		if operation.Output.(outcome).version >= version {
			first = min(first, operation.Return)
		}
	}
	return first
}

// verify stops the clients, and checks the outcomes that they recorded against one another, against the history
// and against the files.
func (c *clients) verify() {
	c.t.Helper()
	require.Eventually(c.t, func() bool { return c.t.Failed() || c.pushed.Load() > 0 }, harness.Patience, harness.Tick)
	c.stop()
	landed := c.versions()
	var settled []porcupine.Operation
	var appended []string
	for _, operation := range c.operations {
		in, out := operation.Input.(request), operation.Output.(outcome)
		if out.unknown && landed[in.write] == 0 {
			continue
		} else if out.unknown {
			out = outcome{version: landed[in.write]}
			operation.Output = out
			operation.Return = max(operation.Call, c.firstSeen(out.version))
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

// awaitProgress waits until this many more submits have been acknowledged. Callers ask for more than can be in
// flight, so that at least one of them began after the call.
func (c *clients) awaitProgress(submits int64) {
	c.t.Helper()
	goal := c.acknowledged.Load() + submits
	require.Eventually(c.t, func() bool { return c.t.Failed() || c.acknowledged.Load() >= goal }, 2*harness.Patience, harness.Tick)
}

// Two servers with the same history but separate stores behave like replicas whose compare-and-swap is broken, so
// the checker must reject what they answer.
func TestTheCheckerFailsWhenTheSwapIsBroken(t *testing.T) {
	first := embedded(t)
	first.start()
	first.seed()
	second := embedded(t)
	backup := t.TempDir()
	require.NoError(t, harness.Command(t, "backup", backup, "--data", first.storage.Data).Run())
	require.NoError(t, harness.Command(t, "restore", backup, "--data", second.storage.Data).Run())
	second.front = first.front
	second.admin = first.admin
	second.start()

	c := &clients{rig: first, began: time.Now()}
	for _, name := range []string{"a", "b"} {
		called := time.Now()
		reply := c.sendUntilAnswered(http.MethodPost, "/submit", name, models.Submission{Base: new(int64(1)), Changes: []models.Change{{Op: models.ChangeOpPut, Path: register, Text: &name}}}, false)
		c.record(called, request{write: name, replaces: true, base: 1}, outcome{version: harness.Decode[models.WriteResult](reply.Want(http.StatusOK)).Version})
	}

	require.Equal(t, porcupine.Ok, linearizable(c.operations[:1]))
	require.Equal(t, porcupine.Illegal, linearizable(c.operations))
}

func TestTheCheckerCarriesTheStateFromOneSegmentToTheNext(t *testing.T) {
	writes := []porcupine.Operation{
		{Call: 1, Return: 4, Input: request{write: "b", replaces: true, base: -1}, Output: outcome{version: 3}},
		{Call: 2, Return: 3, Input: request{write: "a", replaces: true, base: -1}, Output: outcome{version: 2}},
	}
	for seen, want := range map[outcome]porcupine.CheckResult{
		{version: 3, content: "b"}: porcupine.Ok, {version: 3, content: "a"}: porcupine.Illegal, {version: 2, content: "a"}: porcupine.Illegal,
	} {
		require.Equal(t, want, linearizable(append(writes, porcupine.Operation{Call: 5, Return: 6, Input: request{}, Output: seen})), seen)
	}
}
