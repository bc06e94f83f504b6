package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// register is the path of the file that the linearizability model treats as a register. A write replaces its
// content with the write's unique name.
const register = "register"

var landedAs = regexp.MustCompile(`Landed as version (\d+)`)

// clients submit, push and read until they are stopped, and record each request with its outcome.
type clients struct {
	*rig
	began time.Time
	stop  func()

	acknowledged, pushed atomic.Int64
	// pause is how long a submitter sleeps between submits, in nanoseconds.
	pause atomic.Int64
	// largeFiles makes each submit replace a file in LFS too.
	largeFiles bool

	// exclusive blocks the submitters during every second push. Otherwise every push would be refused as stale.
	exclusive sync.RWMutex

	mu         sync.Mutex
	operations []porcupine.Operation
}

func (r *rig) startClients(submitters int, largeFiles bool) *clients {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	c := &clients{rig: r, began: time.Now(), largeFiles: largeFiles, stop: func() { cancel(); running.Wait() }}
	r.t.Cleanup(c.stop)
	dir := r.t.TempDir()
	for id := range submitters + 2 {
		random := rand.New(rand.NewPCG(uint64(id), 1))
		running.Go(func() {
			for n := 0; ctx.Err() == nil && !r.t.Failed(); n++ {
				switch name := fmt.Sprintf("%d.%d", id, n); id {
				case 0:
					c.push(dir, name, n%2 == 1)
					time.Sleep(200 * time.Millisecond)
				case 1:
					c.read()
					time.Sleep(2*time.Millisecond + time.Duration(c.pause.Load()))
				default:
					c.submit(random, name)
					time.Sleep(time.Duration(c.pause.Load()))
				}
			}
		})
	}
	return c
}

func (c *clients) record(called time.Time, in request, out outcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.operations = append(c.operations, porcupine.Operation{Input: in, Output: out, Call: int64(called.Sub(c.began)), Return: int64(time.Since(c.began))})
}

// sendUntilAnswered repeats a request until it gets a final answer. With loseReply it discards the first such
// answer, as if the network had lost it.
func (c *clients) sendUntilAnswered(method, route, key string, body any, loseReply bool) harness.Reply {
	client := harness.NewClient(c.t, c.admin.URL, c.admin.Token)
	if key != "" {
		client.Header.Set("Idempotency-Key", key)
	}
	for deadline := time.Now().Add(2 * harness.Patience); ; time.Sleep(harness.Tick) {
		reply, err := client.Try(method, routes+route, body)
		if err == nil && reply.Header.Get("Retry-After") == "" {
			if !loseReply {
				return reply
			}
			loseReply = false
		}
		if c.t.Context().Err() != nil || !assert.True(c.t, time.Now().Before(deadline), "no verdict: %v %s", err, reply.Body) {
			return harness.Reply{}
		}
	}
}

// read returns the version that it saw, or -1.
func (c *clients) read() int64 {
	called := time.Now()
	reply := c.sendUntilAnswered(http.MethodGet, "/file?path="+register, "", nil, false)
	if reply.Status == 0 || !assert.Equal(c.t, http.StatusOK, reply.Status, "%s", reply.Body) {
		return -1
	}
	version, _ := strconv.ParseInt(reply.Header.Get("Bothy-Version"), 10, 64)
	c.record(called, request{}, outcome{version: version, content: string(reply.Body)})
	return version
}

// submit usually appends its name to a log, with no base. One time in eight it instead reads the register, and
// replaces it on the version that it read.
func (c *clients) submit(random *rand.Rand, name string) {
	c.exclusive.RLock()
	defer c.exclusive.RUnlock()
	in := request{write: name, base: -1}
	submission := models.Submission{Message: name, Changes: []models.Change{{Op: models.ChangeOpAppend, Path: fmt.Sprintf("logs/%d/%d", random.IntN(20), random.IntN(20)), Text: new(name + "\n")}}}
	if random.IntN(8) == 0 {
		in.base = c.read()
		if in.base < 0 {
			return
		}
		in.replaces = true
		submission.Base = &in.base
		submission.Changes = []models.Change{{Op: models.ChangeOpPut, Path: register, Text: &name}}
		if c.largeFiles {
			submission.Changes = append(submission.Changes, models.Change{Op: models.ChangeOpPut, Path: "chart.png", Text: &name})
		}
	}
	called := time.Now()
	reply := c.sendUntilAnswered(http.MethodPost, "/submit", name, submission, random.IntN(50) == 0)
	switch {
	case reply.Status == http.StatusOK:
		c.acknowledged.Add(1)
		c.record(called, in, outcome{version: harness.Decode[models.WriteResult](reply).Version})
	case reply.Status != 0 && assert.Regexp(c.t, `"code":"(stale_base|base_compacted)"`, string(reply.Body)):
		c.record(called, in, outcome{refused: true})
	}
}

// push replaces the register with stock Git. If Git does not report that the push landed, the outcome is recorded
// as unknown, and verify looks it up in the history.
func (c *clients) push(dir, name string, alone bool) {
	if alone {
		c.exclusive.Lock()
		defer c.exclusive.Unlock()
	}
	command := exec.Command("sh", "-ec", `
		git init -q .
		git fetch -q --depth 1 "$REMOTE" main
		tree=$( { git ls-tree FETCH_HEAD | grep -v "$REGISTER"; printf '100644 blob %s\t%s\n' "$(printf %s "$NAME" | git hash-object -w --stdin)" "$REGISTER"; } | git mktree)
		git push --no-verify "$REMOTE" "$(git -c user.name=Mira -c user.email=mira@example.com commit-tree -p FETCH_HEAD -m "$NAME" "$tree")":refs/heads/main`)
	command.Dir = dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "NAME=" + name, "REGISTER=" + register,
		"REMOTE=" + c.admin.GitURL("acme"),
	}
	called := time.Now()
	output, _ := command.CombinedOutput()
	out := outcome{unknown: true}
	if match := landedAs.FindSubmatch(output); match != nil {
		out.version, _ = strconv.ParseInt(string(match[1]), 10, 64)
		out.unknown = false
		c.pushed.Add(1)
	}
	c.record(called, request{write: name, replaces: true, base: -1}, out)
}
