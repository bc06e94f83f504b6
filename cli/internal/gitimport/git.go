package gitimport

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/internal/phrase"
)

// git runs the installed Git on one repository.
type git struct {
	program string
	// dir is the folder that the user named, and gitDir its .git, or the folder itself.
	dir, gitDir string
}

func findGit(dir string) (git, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return git{}, shell.Failf("an import reads its source with Git, which was not found").WithHint("Install Git, and put it on the PATH.")
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return git{}, err
	}
	// In a linked worktree or a submodule, .git is a file that names the real folder.
	for _, sign := range []struct{ name, gitDir string }{{".git", filepath.Join(dir, ".git")}, {"HEAD", dir}} {
		if _, err := os.Stat(filepath.Join(dir, sign.name)); err == nil {
			return git{program: program, dir: dir, gitDir: sign.gitDir}, nil
		} else if errors.Is(err, os.ErrPermission) {
			return git{}, err
		}
	}
	return git{}, shell.Failf("%s is not a Git repository", dir).WithHint("Name the top folder of a clone, or a bare repository. Clone a remote one first.")
}

// command names the repository, so Git neither looks for one above the folder nor asks who owns it. That is safe
// because, with fetching and the file monitor off, these commands run no program that the repository's settings name.
func (g git) command(ctx context.Context, args ...string) (_ *exec.Cmd, complaints *bytes.Buffer) {
	command := exec.CommandContext(ctx, g.program, append([]string{"--git-dir", g.gitDir, "--work-tree", g.dir, "-c", "core.fsmonitor="}, args...)...)
	command.Dir = g.dir
	// A partial clone must not fetch what it lacks. Before Git 2.45, only the empty list of protocols is sure to stop it.
	command.Env = append(slices.DeleteFunc(os.Environ(), isWithheld), "LC_ALL=C", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	complaints = &bytes.Buffer{}
	command.Stderr = complaints
	command.WaitDelay = time.Second
	return command, complaints
}

// isWithheld is true for the token, and for variables such as a hook's GIT_DIR, which describe another repository.
func isWithheld(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_EXEC_PATH", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_NO_REPLACE_OBJECTS":
		return false
	}
	return strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "BOTHY_")
}

// output returns what a command prints, without the last line end.
func (g git) output(ctx context.Context, args ...string) (string, error) {
	command, complaints := g.command(ctx, args...)
	output, err := command.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil {
		return "", shell.Failf("Git cannot read %s: %s", g.dir, reason(complaints, err)).
			WithHint("Run git fsck in the source. If a newer Git made it, install that one.")
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// reason puts the end of Git's complaints on one line, or describes err if there were none.
func reason(complaints *bytes.Buffer, err error) string {
	const maxLines = 3
	lines := slices.DeleteFunc(strings.Split(complaints.String(), "\n"), func(line string) bool { return line == "" || strings.HasPrefix(line, "hint:") })
	if len(lines) == 0 {
		return err.Error()
	}
	return phrase.Line(strings.Join(strings.Fields(strings.Join(lines[max(0, len(lines)-maxLines):], " ")), " "))
}
