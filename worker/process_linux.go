package worker

import (
	"os"
	"syscall"
)

// childAttributes keep a terminal's Ctrl-C, which would look like a crash, from
// the child, and have it killed with the parent even in the middle of a parse.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// yieldMemoryFirst makes this process, not the server, the one that the kernel kills for memory.
func yieldMemoryFirst() {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // Only a preference.
}
