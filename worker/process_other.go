//go:build !linux

package worker

import "syscall"

// childAttributes keep a terminal's Ctrl-C, which would look like a crash, from the child.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func yieldMemoryFirst() {}
