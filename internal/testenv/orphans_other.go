//go:build !linux

package testenv

import "os/exec"

// EndWithTests does nothing here: only Linux can tie a process's life to its parent's.
func EndWithTests(*exec.Cmd) {}
