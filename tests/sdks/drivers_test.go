package sdks

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// driver answers one line of the protocol with another.
type driver func(order []byte) (answer []byte, _ error)

// drivers returns the function that starts each SDK's driver.
func drivers() map[string]func(*testing.T) driver {
	return map[string]func(*testing.T) driver{
		"go":           goDriver,
		"python":       pythonDriver("sync"),
		"python-async": pythonDriver("async"),
		"typescript":   func(t *testing.T) driver { return startDriver(t, node(t, compileTypeScript(t), "test/driver.js")) },
	}
}

type args map[string]any

type order struct {
	URL        string `json:"url"`
	Token      string `json:"token"`
	PatienceMS int    `json:"patience_ms"`
	Project    string `json:"project"`
	Repo       string `json:"repo"`
	Op         string `json:"op"`
	Args       any    `json:"args"`
}

// result has the fields of every operation's result.
type result struct {
	Version int64    `json:"version"`
	Merged  []string `json:"merged"`
	Base64  []byte   `json:"base64"`
	Text    string   `json:"text"`
	ID      string   `json:"id"`
	Token   string   `json:"token"`
	Items   []item   `json:"items"`
}

type item struct {
	Path    string `json:"path"`
	Version int64  `json:"version"`
	Status  string `json:"status"`
	Cell    string `json:"cell"`
	Value   string `json:"value"`
}

type failure struct {
	Kind      string                `json:"kind"`
	Message   string                `json:"message"`
	Status    int                   `json:"status"`
	Code      string                `json:"code"`
	Conflicts []models.PathConflict `json:"conflicts"`
	Key       string                `json:"key"`
}

// startDriver runs a driver program until the test ends.
func startDriver(t *testing.T, command *exec.Cmd) driver {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	orders, err := command.StdinPipe()
	require.NoError(t, err)
	output, err := command.StdoutPipe()
	require.NoError(t, err)
	testenv.EndWithTests(command)
	// The test's context ends before its cleanups run, and the driver must get the chance to exit by itself.
	if command.Cancel != nil {
		command.Cancel = func() error { return nil }
	}
	require.NoError(t, command.Start())
	killLater := func() *time.Timer { return time.AfterFunc(harness.Patience, func() { _ = command.Process.Kill() }) }
	t.Cleanup(func() {
		defer killLater().Stop()
		orders.Close()
		_ = command.Wait() // Its error may only say that the context has ended.
		assert.True(t, command.ProcessState.Success(), "the driver ended with %v:\n%s", command.ProcessState, &complaints)
	})
	answers := bufio.NewReader(output)
	return func(order []byte) ([]byte, error) {
		defer killLater().Stop()
		if _, err := orders.Write(append(order, '\n')); err != nil {
			return nil, err
		}
		return answers.ReadBytes('\n')
	}
}

func (d driver) call(t *testing.T, order order) (result, *failure) {
	t.Helper()
	line, err := json.Marshal(order)
	require.NoError(t, err)
	line, err = d(line)
	require.NoError(t, err, "the driver gave no answer to %s", order.Op)
	var answer struct {
		Result result   `json:"result"`
		Error  *failure `json:"error"`
	}
	require.NoError(t, json.Unmarshal(line, &answer), "%.2000s", line)
	return answer.Result, answer.Error
}
