package journeys

import (
	"crypto/sha256"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rogpeppe/go-internal/testscript"

	"bothy.example/bothy/tests/harness"
)

type command = func(ts *testscript.TestScript, negated bool, args []string)

func commands() map[string]command {
	return map[string]command{
		"exits":      define("exits STATUS PROGRAM [ARG…]", 2, exits),
		"eventually": define("eventually PROGRAM [ARG…]", 1, eventually),
		"capture":    define("capture NAME [REGEXP]", 1, capture),
		"random":     define("random FILE SIZE", 2, random),
		"server":     define("server stop|start", 1, server),
		"restart": define("restart", 0, func(ts *testscript.TestScript, _ []string) {
			server(ts, []string{"stop"})
			server(ts, []string{"start"})
		}),
	}
}

func define(usage string, leastArgs int, run func(*testscript.TestScript, []string)) command {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < leastArgs {
			ts.Fatalf("usage: %s", usage)
		}
		run(ts, args)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", status, args[0])
	}
}

func eventually(ts *testscript.TestScript, args []string) {
	for deadline := time.Now().Add(harness.Patience); ts.Exec(args[0], args[1:]...) != nil; time.Sleep(10 * harness.Tick) {
		if time.Now().After(deadline) {
			ts.Fatalf("still failing after %v", harness.Patience)
		}
	}
}

func capture(ts *testscript.TestScript, args []string) {
	value := strings.TrimSpace(ts.ReadFile("stdout"))
	if len(args) > 1 {
		pattern, err := regexp.Compile("(?m)" + args[1])
		ts.Check(err)
		match := pattern.FindStringSubmatch(value)
		if match == nil {
			ts.Fatalf("no match for %#q in stdout", args[1])
		}
		value = match[len(match)-1]
	}
	// A later check for an empty value would match any output.
	if value == "" {
		ts.Fatalf("there is nothing to capture in %s", args[0])
	}
	ts.Setenv(args[0], value)
}

func random(ts *testscript.TestScript, args []string) {
	size, err := humanize.ParseBytes(args[1])
	ts.Check(err)
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	file, err := os.Create(path)
	ts.Check(err)
	_, err = io.CopyN(file, rand.NewChaCha8(sha256.Sum256([]byte(args[0]))), int64(size))
	ts.Check(errors.Join(err, file.Close()))
}

func server(ts *testscript.TestScript, args []string) {
	switch deployment := ts.Value(deploymentKey{}).(Deployment); args[0] {
	case "stop":
		deployment.stop()
	case "start":
		deployment.start()
	default:
		ts.Fatalf("usage: server stop|start")
	}
}
