package gitimport

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"

	"bothy.example/bothy/cli/internal/shell"
)

const (
	// maxSkipped is the most of an object that is read and dropped, to save starting another process.
	maxSkipped = 4 << 20
	// Git finds damage only after it has sent the content, and then exits. So each request is followed by an
	// empty one, and the content counts only if Git has lived to answer that too.
	requestEnd = "\n\n"
	replyEnd   = "\n missing\n"
)

var errMissing = errors.New("it is missing")

// objectReader streams objects from `git cat-file --batch`, with one process for each object that is open.
// It is safe for concurrent use.
type objectReader struct {
	git git
	// ctx ends the processes.
	ctx context.Context

	mu     sync.Mutex
	idle   []*catFile
	closed bool
}

// catFile is one process.
type catFile struct {
	command    *exec.Cmd
	requests   io.Writer
	replies    *bufio.Reader
	complaints *bytes.Buffer
}

func (r *objectReader) take() (*catFile, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := len(r.idle) - 1; last >= 0 {
		process := r.idle[last]
		r.idle = r.idle[:last]
		return process, nil
	}
	// Git loads a packed file whole unless it is over this size, which is 512 MiB by default.
	command, complaints := r.git.command(r.ctx, "-c", "core.bigFileThreshold=1m", "cat-file", "--batch")
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &catFile{command, requests, bufio.NewReaderSize(replies, 64<<10), complaints}, command.Start()
}

func (r *objectReader) giveBack(process *catFile) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		process.stop()
		return
	}
	r.idle = append(r.idle, process)
}

func (r *objectReader) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, process := range r.idle {
		process.stop()
	}
	r.idle, r.closed = nil, true
}

// stop ignores errors, since the process only reads and may have ended already.
func (c *catFile) stop() {
	_ = c.command.Process.Kill()
	_ = c.command.Wait()
}

// open returns the object that a full id names. The caller must close it.
func (r *objectReader) open(kind, name string) (*object, error) {
	process, err := r.take()
	if err != nil {
		return nil, err
	}
	o := &object{reader: r, process: process, name: name}
	var header, found string
	if _, err = io.WriteString(process.requests, name+requestEnd); err == nil {
		header, err = process.replies.ReadString('\n')
	}
	if err != nil {
		return nil, o.fail(err)
	}
	if _, err := fmt.Sscanf(header, "%s %s %d\n", new(string), &found, &o.size); err != nil {
		return nil, o.fail(errMissing)
	} else if found != kind {
		return nil, o.fail(fmt.Errorf("it is a %s, and not a %s", found, kind))
	}
	o.unread = o.size
	return o, nil
}

func (r *objectReader) read(kind, name string) ([]byte, error) {
	content, err := r.open(kind, name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

// object is the content of one object. It needs a lock, because an upload that was cut off may still read after Close.
type object struct {
	reader *objectReader
	name   string
	size   int64

	mu     sync.Mutex
	unread int64
	// process is nil once the object has ended, and end then says how.
	process *catFile
	end     error
}

func (o *object) Read(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.process == nil {
		return 0, o.end
	}
	if o.unread == 0 {
		return 0, o.finish()
	}
	n, err := o.process.replies.Read(p[:min(int64(len(p)), o.unread)])
	o.unread -= int64(n)
	if err != nil {
		return n, o.fail(io.ErrUnexpectedEOF)
	}
	return n, nil
}

func (o *object) Close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.process != nil && o.unread <= maxSkipped {
		_ = o.finish() // Nobody wants the rest.
	} else if o.process != nil {
		o.process.stop()
	}
	o.process, o.end = nil, os.ErrClosed
	return nil
}

// finish reads to the end of the reply, and frees the process for another object.
func (o *object) finish() error {
	_, _ = o.process.replies.Discard(int(o.unread)) // The next read fails too.
	end := make([]byte, len(replyEnd))
	if _, err := io.ReadFull(o.process.replies, end); err != nil || string(end) != replyEnd {
		return o.fail(io.ErrUnexpectedEOF)
	}
	o.reader.giveBack(o.process)
	o.process, o.end = nil, io.EOF
	return o.end
}

func (o *object) fail(cause error) error {
	o.process.stop()
	o.end = o.reader.ctx.Err()
	if o.end == nil {
		o.end = shell.Failf("cannot read the Git object %s: %s", o.name, reason(o.process.complaints, cause)).
			WithHint("If the source is a partial clone, clone it again without --filter. Otherwise run git fsck in it.")
	}
	o.process = nil
	return o.end
}
