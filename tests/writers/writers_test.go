// Package writers_test has many real bothy processes write to one repository at once.
package writers_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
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
	// Each writer submits at least so many times, and goes on for -write-for.
	leastRounds = 3
)

var writeFor = flag.Duration("write-for", 0, "how long the writers go on, such as 1m") //nolint:gochecknoglobals // A flag is one.

type writer struct {
	name, dir, program string
	env                []string
	random             *rand.Rand
	acknowledged       []string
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
		w := &writer{name: fmt.Sprint("writer-", i), dir: t.TempDir(), program: filepath.Join(harness.Bin(t), "bothy"), random: rand.New(rand.NewPCG(uint64(i), 0))}
		token := admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: w.name}).Token
		w.env = []string{"BOTHY_URL=" + server.URL, "BOTHY_TOKEN=" + token, "HOME=" + t.TempDir()}
		all = append(all, w)
		running.Go(func() error { return w.work(t.Context(), deadline) })
	}
	require.NoError(t, running.Wait())

	read := func(path string) string {
		return string(admin.Do(http.MethodGet, "/repos/acme/files/file?path="+path, nil).Want(http.StatusOK).Body)
	}
	log, submits := slices.Collect(strings.Lines(read("log.md"))), 0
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

func (w *writer) work(ctx context.Context, deadline time.Time) error {
	began := time.Now()
	if err := w.bothy(ctx, "checkout", "acme", "."); err != nil {
		return err
	}
	usual := time.Since(began)
	for round := 0; round < leastRounds || time.Now().Before(deadline); round++ {
		line := fmt.Sprintf("%s round %d\n", w.name, round)
		if err := w.edit(line); err != nil {
			return err
		}
		if w.random.IntN(4) == 0 {
			doomed, cancel := context.WithTimeout(ctx, time.Duration(w.random.Float64()*float64(usual)))
			_ = w.bothy(doomed, "submit", "-m", line) // It may or may not have got there.
			cancel()
		}
		began = time.Now()
		if err := w.bothy(ctx, "submit", "-m", line); err != nil {
			return err
		}
		usual, w.acknowledged = time.Since(began), append(w.acknowledged, line)
	}
	return nil
}

func (w *writer) edit(line string) error {
	log, err := os.OpenFile(filepath.Join(w.dir, "log.md"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer log.Close()
	if _, err := log.WriteString(line); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.dir, w.name+".txt"), []byte(line), 0o666)
}

// bothy is killed outright when the context ends.
func (w *writer) bothy(ctx context.Context, args ...string) error {
	command := exec.CommandContext(ctx, w.program, args...)
	command.Dir, command.Env = w.dir, w.env
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: bothy %s: %w\n%s", w.name, args[0], err, output)
	}
	return nil
}
