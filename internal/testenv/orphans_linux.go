package testenv

import (
	"os/exec"
	"syscall"
)

// EndWithTests makes a command die with the test binary, even if that crashes or times out.
func EndWithTests(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
