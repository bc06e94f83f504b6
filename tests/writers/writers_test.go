// Package writers_test has many real bothy processes write to one repository at once.
package writers_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const (
	writers = 32
	// Each writer submits at least this many times, and then goes on until -write-for has passed.
	leastRounds = 3
)

var writeFor = flag.Duration("write-for", 0, "how long the writers go on, such as 1m") //nolint:gochecknoglobals // A test flag must be a global.

type writer struct {
	name    string
	sandbox *harness.Sandbox
	random  *rand.Rand
	// acknowledged holds the lines whose submits succeeded, in order.
	acknowledged []string
}

// TestAppendsToOneNote has every writer append to one note and edit a file of its own.
// Some submits are killed partway, and run again.
func TestAppendsToOneNote(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateProject("acme")
	admin.Do(http.MethodPut, "/repos/acme/files/file?path=log.md", "# Log\n").Want(http.StatusOK)

	var all []*writer
	var running errgroup.Group
	deadline := time.Now().Add(*writeFor)
	for i := range writers {
		w := &writer{name: fmt.Sprint("writer-", i), random: rand.New(rand.NewPCG(uint64(i), 0))}
		token := admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: w.name}).Token
		w.sandbox = harness.NewSandbox(t, server.As(token))
		all = append(all, w)
		running.Go(func() error { return w.work(deadline) })
	}
	require.NoError(t, running.Wait())

	read := func(path string) string {
		return string(admin.Do(http.MethodGet, "/repos/acme/files/file?path="+path, nil).Want(http.StatusOK).Body)
	}
	log := slices.Collect(strings.Lines(read("log.md")))
	submits := 0
	for _, w := range all {
		own := slices.DeleteFunc(slices.Clone(log), func(line string) bool { return !strings.HasPrefix(line, w.name+" ") })
		assert.Equal(t, w.acknowledged, own, "every line is there once, in order")
		assert.Equal(t, own[len(own)-1], read(w.name+".txt"))
		submits += len(w.acknowledged)
	}
	head := harness.Decode[models.Head](admin.Do(http.MethodGet, "/repos/acme/files/head", nil))
	assert.EqualValues(t, submits+1, head.Version, "one version for each submit")
	t.Logf("%d submits", submits)
}

func (w *writer) work(deadline time.Time) error {
	began := time.Now()
	if _, err := w.sandbox.Try("bothy", "checkout", "acme", "."); err != nil {
		return err
	}
	lastDuration := time.Since(began)
	for round := 0; round < leastRounds || time.Now().Before(deadline); round++ {
		line := fmt.Sprintf("%s round %d\n", w.name, round)
		if err := w.edit(line); err != nil {
			return err
		}
		if w.random.IntN(4) == 0 {
			if err := w.submitAndKill(line, time.Duration(w.random.Float64()*float64(lastDuration))); err != nil {
				return err
			}
		}
		began = time.Now()
		if _, err := w.sandbox.Try("bothy", "submit", "-m", line); err != nil {
			return err
		}
		lastDuration = time.Since(began)
		w.acknowledged = append(w.acknowledged, line)
	}
	return nil
}

func (w *writer) edit(line string) error {
	log, err := os.OpenFile(filepath.Join(w.sandbox.Dir, "log.md"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer log.Close()
	if _, err := log.WriteString(line); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.sandbox.Dir, w.name+".txt"), []byte(line), 0o666)
}

// submitAndKill starts a submit and kills it after a delay, by which time it may or may not have landed.
func (w *writer) submitAndKill(message string, delay time.Duration) error {
	command := w.sandbox.Command("bothy", "submit", "-m", message)
	if err := command.Start(); err != nil {
		return err
	}
	defer time.AfterFunc(delay, func() { _ = command.Process.Kill() }).Stop()
	_ = command.Wait() // The caller submits again, whatever the outcome.
	return nil
}
