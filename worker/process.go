package worker

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
)

const (
	startTimeout = time.Minute
	// keptOutput is how much of a child's standard error reaches the log.
	keptOutput = 2 << 10
)

// crash is the error of a parser that died or was killed during a parse. The document is assumed to
// be the cause.
type crash struct{ reason, output string }

func (c *crash) Error() string { return c.reason }

// process is the parent's handle on a child. Documents and text pass through two unlinked files, so
// nothing is left on disk if either side dies.
type process struct {
	input, output *os.File
	requests      io.WriteCloser
	replies       *os.File
	decoder       *json.Decoder
	command       *exec.Cmd
	stderr        firstBytes
	exited        chan struct{}
	memoryBytes   int64
	idleSince     time.Time
	// crashAt is set once the child has started.
	crashAt *crashpoint.Trap
}

func startProcess(ctx context.Context, config Config) (*process, error) {
	p := &process{memoryBytes: config.Limits.MemoryBytes}
	if err := p.launch(config); err != nil {
		p.close()
		return nil, err
	}
	if _, err := p.exchange(ctx, setup{CacheDir: config.CacheDir, Limits: config.Limits}, startTimeout); err != nil {
		p.close()
		// Do not wrap the error: a child that cannot start must not count as a document's crash.
		return nil, fmt.Errorf("%s: %s", err.Error(), p.stderr)
	}
	p.crashAt = config.CrashAt
	return p, nil
}

func (p *process) launch(config Config) (err error) {
	p.input, err = unlinkedFile(config.TempDir)
	if err != nil {
		return err
	}
	p.output, err = unlinkedFile(config.TempDir)
	if err != nil {
		return err
	}
	var childsEnd *os.File
	p.replies, childsEnd, err = os.Pipe()
	if err != nil {
		return err
	}
	defer childsEnd.Close()
	p.decoder = json.NewDecoder(p.replies)

	p.command = exec.Command(config.Command[0], config.Command[1:]...)
	p.command.Env = []string{"GOMAXPROCS=2", "GOTRACEBACK=single"} // The child inherits none of the server's secrets.
	p.command.ExtraFiles = []*os.File{p.input, p.output, childsEnd}
	p.command.Stderr = &p.stderr
	p.command.SysProcAttr = childAttributes()
	p.command.WaitDelay = time.Second
	p.requests, err = p.command.StdinPipe()
	if err != nil {
		return err
	}

	started := make(chan error)
	p.exited = make(chan struct{})
	go func() {
		// Linux kills the child when the thread that started it ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)
		err := p.command.Start()
		started <- err
		if err == nil {
			_ = p.command.Wait() // The exit status is read from ProcessState.
		}
	}()
	return <-started
}

func unlinkedFile(dir string) (*os.File, error) {
	if dir != "" {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
	}
	file, err := os.CreateTemp(dir, "bothy-parse-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

func (p *process) load(content io.Reader) error {
	_, err := io.Copy(io.NewOffsetWriter(p.input, 0), content)
	return err
}

// loadChecked is load for content that must have a document's hash.
func (p *process) loadChecked(content io.Reader, document ledger.Document) error {
	digest := sha256.New()
	if err := p.load(io.TeeReader(io.LimitReader(content, document.Size), digest)); err != nil {
		return err
	}
	if hex.EncodeToString(digest.Sum(nil)) != document.SHA256 {
		return blob.ErrMismatch
	}
	return nil
}

// ask has the child work on what was loaded. The text or the image is then in p.output.
func (p *process) ask(ctx context.Context, work request) (reply, error) {
	answer, err := p.exchange(ctx, work, work.Time)
	if err == nil && answer.Error != "" {
		err = errors.New(answer.Error)
	}
	return answer, err
}

// exchange sends a message and waits for the reply. After an error the child is dead.
func (p *process) exchange(ctx context.Context, message any, limit time.Duration) (reply, error) {
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cancelKill := context.AfterFunc(timed, p.kill)

	var answer reply
	err := json.NewEncoder(p.requests).Encode(message)
	if err == nil {
		p.crashAt.Reach(crashpoint.Parsing)
		err = p.decoder.Decode(&answer)
	}
	inTime := cancelKill()
	if inTime && err == nil {
		return answer, nil
	}
	p.kill()
	if ctx.Err() != nil {
		return reply{}, ctx.Err()
	}
	reason := fmt.Sprintf("the parser crashed (%s): the file may be damaged", p.command.ProcessState)
	if !inTime {
		reason = fmt.Sprintf("parsing took longer than %s", limit)
	} else if p.command.ProcessState.ExitCode() == exitOutOfMemory {
		reason = fmt.Sprintf("parsing needed more than %s of memory", humanize.IBytes(uint64(p.memoryBytes)))
	}
	return reply{}, &crash{reason: reason, output: string(p.stderr)}
}

// clear frees the disk space of the last document.
func (p *process) clear() error {
	return errors.Join(p.input.Truncate(0), p.output.Truncate(0))
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) kill() {
	if p.command != nil && p.command.Process != nil {
		_ = p.command.Process.Kill() // It may have exited already.
		<-p.exited
	}
}

func (p *process) close() {
	p.kill()
	for _, file := range []*os.File{p.input, p.output, p.replies} {
		_ = file.Close() // Nothing in them is needed, and one may be nil.
	}
}

// firstBytes keeps the start of what is written to it, which is where a crash names its cause.
type firstBytes []byte

func (b *firstBytes) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), keptOutput-len(*b))]...)
	return len(data), nil
}
