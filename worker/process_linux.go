package worker

import (
	"os"
	"syscall"
)

// childAttributes puts the child in its own process group, so that a terminal's Ctrl-C does not
// reach it and look like a crash. It also has the child killed when the parent dies, even in the
// middle of a parse.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// preferForOOMKill asks the kernel to kill this process instead of the server when memory runs out.
func preferForOOMKill() {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // Only a preference.
}
