package faults_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// syscallHook is called before each system call that changes the checkout or sends a request, with a description
// such as "sync .bothy/state" or "send POST". It returns 0 to allow the call, an errno to make it fail, or
// killProcess.
type syscallHook func(call string) syscall.Errno

const killProcess = ^syscall.Errno(0)

// traced runs bothy under ptrace with a hook. strace's fault injection would not work, because it counts calls per
// thread and goroutines move between threads.
func (s *sandbox) traced(decide syscallHook, args ...string) (status int, output string) {
	runtime.LockOSThread() // Every ptrace request must come from the thread that started the process.
	defer runtime.UnlockOSThread()
	printed, err := os.Create(filepath.Join(s.t.TempDir(), "output"))
	require.NoError(s.t, err)
	defer printed.Close()
	root, err := filepath.EvalSymlinks(s.Dir)
	require.NoError(s.t, err)
	command := s.Command("bothy", args...)
	command.Stdout = printed
	command.Stderr = printed
	command.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	require.NoError(s.t, command.Start())
	defer command.Process.Release() //nolint:errcheck // The tracer has reaped it.

	status, err = (&tracer{pid: command.Process.Pid, root: root, decide: decide, failing: map[int]syscall.Errno{}}).follow()
	require.NoError(s.t, err)
	text, err := os.ReadFile(printed.Name())
	require.NoError(s.t, err)
	return status, string(text)
}

type tracer struct {
	pid    int
	root   string
	decide syscallHook
	// failing holds the error for each thread whose call has been cancelled.
	failing map[int]syscall.Errno
}

// follow traces the process until it ends, and returns its exit status, which is -1 if it was killed. It ignores
// errors from ptrace requests, which fail once their thread has died.
func (t *tracer) follow() (int, error) {
	const atCall = unix.SIGTRAP | 0x80
	for started := false; ; started = true {
		var status unix.WaitStatus
		thread, err := unix.Wait4(-t.pid, &status, unix.WALL, nil)
		if err == nil && !started {
			err = unix.PtraceSetOptions(t.pid, unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_EXITKILL)
		}
		if err != nil || thread == t.pid && !status.Stopped() {
			return status.ExitStatus(), err
		}
		var pass syscall.Signal
		switch signal := status.StopSignal(); signal {
		case atCall:
			t.intercept(thread)
		case unix.SIGTRAP, unix.SIGSTOP:
		default:
			pass = signal
		}
		_ = unix.PtraceSyscall(thread, int(pass))
	}
}

func (t *tracer) intercept(thread int) {
	var regs unix.PtraceRegs
	if unix.PtraceGetRegs(thread, &regs) != nil {
		return
	}
	if errno := t.failing[thread]; errno != 0 {
		regs.Rax = -uint64(errno)
		t.failing[thread] = 0
		_ = unix.PtraceSetRegs(thread, &regs)
		return
	}
	if entering := int64(regs.Rax) == -int64(unix.ENOSYS); !entering {
		return
	}
	if call := t.describe(thread, &regs); call != "" {
		switch errno := t.decide(call); errno {
		case 0:
		case killProcess:
			_ = unix.Kill(t.pid, unix.SIGKILL)
		default:
			regs.Orig_rax = ^uint64(0)
			t.failing[thread] = errno
			_ = unix.PtraceSetRegs(thread, &regs)
		}
	}
}

// describe returns "" for a call that changes nothing in the checkout or on the server.
func (t *tracer) describe(thread int, regs *unix.PtraceRegs) string {
	text := func(address uint64) string {
		data := make([]byte, 64)
		_, _ = unix.PtracePeekData(thread, uintptr(address), data)
		return unix.ByteSliceToString(data)
	}
	opened := func(fd uint64) string {
		path, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, fd))
		return path
	}
	verb, path := "", ""
	switch regs.Orig_rax {
	case unix.SYS_WRITE, unix.SYS_PWRITE64:
		verb, path = "write", opened(regs.Rdi)
		if method, _, ok := strings.Cut(text(regs.Rsi), " /"); ok && strings.HasPrefix(path, "socket:") {
			return "send " + method
		}
	case unix.SYS_FSYNC, unix.SYS_FDATASYNC:
		verb, path = "sync", opened(regs.Rdi)
	case unix.SYS_FTRUNCATE:
		verb, path = "truncate", opened(regs.Rdi)
	case unix.SYS_OPENAT:
		if regs.Rdx&unix.O_CREAT != 0 {
			verb, path = "create", filepath.Join(opened(regs.Rdi), text(regs.Rsi))
		}
	case unix.SYS_MKDIRAT:
		verb, path = "create", filepath.Join(opened(regs.Rdi), text(regs.Rsi))
	case unix.SYS_UNLINKAT:
		verb, path = "remove", filepath.Join(opened(regs.Rdi), text(regs.Rsi))
	case unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2:
		verb, path = "rename-to", filepath.Join(opened(regs.Rdx), text(regs.R10))
	}
	// The CLI writes to the lock file only to read the filesystem's clock, so that is no change.
	if inside, err := filepath.Rel(t.root, path); err == nil && filepath.IsLocal(inside) && inside != ".bothy/lock" {
		return verb + " " + inside
	}
	return ""
}
