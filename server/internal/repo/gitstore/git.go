package gitstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

const (
	// maxGitRuntime is the timeout of a subprocess, which a silent client or a stuck mount could otherwise block for ever.
	maxGitRuntime = time.Hour
	// maxGitMessage is how many bytes of a subprocess's error output are kept.
	maxGitMessage = 4096
	// unsyncedOutput turns Git's own fsync off, for packs that are synced later, when they are published.
	unsyncedOutput = "GIT_CONFIG_PARAMETERS='core.fsync=none' 'core.bigFileThreshold=64m'"
)

// Git runs the git program, which does the transport and most repacking.
type Git struct{ path string }

// FindGit looks for a git that is recent enough.
func FindGit(ctx context.Context) (Git, error) {
	const advice = "Bothy needs Git 2.32 or later: install it (for example with `apt-get install git`) and put it on the PATH"
	path, err := exec.LookPath("git")
	if err != nil {
		return Git{}, errors.New("git was not found. " + advice)
	}
	version, err := exec.CommandContext(ctx, path, "version").Output()
	if err != nil {
		return Git{}, fmt.Errorf("%s does not run (%w). %s", path, err, advice)
	}
	var major, minor int
	if _, err := fmt.Sscanf(string(version), "git version %d.%d", &major, &minor); err != nil || major == 2 && minor < 32 || major < 2 {
		return Git{}, fmt.Errorf("%s is %s. %s", path, bytes.TrimSpace(version), advice)
	}
	return Git{path: path}, nil
}

// GitError holds the message of a git subprocess that failed.
type GitError struct {
	Command string
	Message string
}

func (e *GitError) Error() string { return "git " + e.Command + ": " + e.Message }

type invocation struct {
	args   []string
	env    []string
	input  io.Reader
	output io.Writer
}

// run gives git none of the server's environment, which holds secrets, and none
// of the machine's configuration.
func (g Git) run(ctx context.Context, store *Store, call invocation) error {
	ctx, cancel := context.WithTimeout(ctx, maxGitRuntime)
	defer cancel()
	defer store.announceRun()()
	var complaints cappedBuffer
	command := exec.CommandContext(ctx, g.path, call.args...)
	command.Dir = store.dir
	command.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "GIT_DIR=.", "GIT_CONFIG_NOSYSTEM=1", "GIT_NO_REPLACE_OBJECTS=1",
		// Replicas on a shared filesystem need not own its files.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0=*",
	}, call.env...)
	command.Stdin = call.input
	command.Stdout = call.output
	command.Stderr = &complaints
	command.WaitDelay = 30 * time.Second
	err := command.Run()
	if err != nil && (bytes.Contains(complaints, []byte("No space left on device")) || bytes.Contains(complaints, []byte("Out of diskspace"))) {
		err = syscall.ENOSPC
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return &GitError{Command: call.args[0], Message: strings.TrimSpace(string(complaints))}
	} else if err != nil {
		return fmt.Errorf("git %s: %w", call.args[0], errors.Join(err, ctx.Err()))
	}
	return nil
}

type cappedBuffer []byte

func (b *cappedBuffer) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), maxGitMessage-len(*b))]...)
	return len(p), nil
}

// UploadPack answers one request of a fetch or, with no request, advertises the branch.
// Protocol is the client's Git-Protocol header.
func (g Git) UploadPack(ctx context.Context, store *Store, protocol string, request io.Reader, reply io.Writer) error {
	args := []string{"upload-pack", "--stateless-rpc"}
	if request == nil {
		args = append(args, "--advertise-refs")
	}
	return g.run(ctx, store, invocation{args: append(args, "."), env: []string{"GIT_PROTOCOL=" + protocol}, input: request, output: reply})
}

// Verify has Git check every stored object, and that every object reachable from the commits is present.
func (g Git) Verify(ctx context.Context, store *Store, roots ...ID) error {
	var findings cappedBuffer
	args := append([]string{"fsck", "--strict", "--no-dangling", "--no-progress"}, strings.Fields(idList(roots))...)
	err := g.run(ctx, store, invocation{args: args, output: &findings})
	if failed, ok := errors.AsType[*GitError](err); ok {
		failed.Message = strings.TrimSpace(failed.Message + "\n" + string(findings))
	}
	return err
}
