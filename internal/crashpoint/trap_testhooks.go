//go:build testhooks

package crashpoint

import (
	"os"
	"sync/atomic"
	"syscall"
)

// fatalVisit is the visit to a step that kills the process. The earlier visits let a server
// finish opening a repository, so that the crash comes while writes are in flight.
const fatalVisit = 3

// Trap kills the process at one step. A nil Trap never does.
type Trap struct {
	step   Step
	visits atomic.Int64
}

// At returns a trap that kills the process the third time that it reaches the step.
// It returns nil if the step is empty.
func At(step Step) *Trap {
	if step == "" {
		return nil
	}
	return &Trap{step: step}
}

// Reach records that the process has reached a step. It does not return if that visit is the fatal one.
func (t *Trap) Reach(step Step) {
	if t != nil && t.step == step && t.visits.Add(1) >= fatalVisit {
		killProcess()
	}
}

// killProcess blocks after sending the signal, so that the caller cannot begin its next step.
// The tests in tests/release look for this function's name in the programs.
func killProcess() {
	_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	select {}
}
