//go:build !linux

package worker

import "syscall"

// childAttributes puts the child in its own process group, so that a terminal's Ctrl-C does not
// reach it and look like a crash.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func preferForOOMKill() {}
