package intake

import (
	"bytes"
	"errors"
	"io"
	"os"

	"bothy.example/bothy/server/internal/problem"
)

// heldBytes is as much of a body as waits in memory.
const heldBytes = 256 << 10

// Spool is a body whose start is in memory, and whose rest is in a file without a name.
// The zero Spool is empty.
type Spool struct {
	start []byte
	file  *os.File
	size  int64
}

// Fill stops one byte past the limit, which leaves the refusal to the caller.
func (s *Spool) Fill(body io.Reader, limit int64) (size int64, err error) {
	size, err = io.Copy(s, io.LimitReader(body, limit+1))
	if _, onDisk := errors.AsType[*os.PathError](err); onDisk {
		return size, problem.Outage("the server's temporary folder", err)
	} else if err != nil {
		return size, problem.New(problem.InvalidRequest, "the body was cut off").WithHint("Send it again.").WithCause(err)
	}
	return size, nil
}

func (s *Spool) Write(p []byte) (_ int, err error) {
	if s.size += int64(len(p)); s.size <= heldBytes {
		s.start = append(s.start, p...)
		return len(p), nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "bothy-body-"); err == nil {
			err = os.Remove(s.file.Name())
		}
		if err != nil {
			return 0, err
		}
	}
	return s.file.Write(p)
}

// Reader reads the body from its start.
func (s *Spool) Reader() io.Reader {
	if s.file == nil {
		return bytes.NewReader(s.start)
	}
	return io.MultiReader(bytes.NewReader(s.start), io.NewSectionReader(s.file, 0, s.size))
}

// Close frees the file, if there is one.
func (s *Spool) Close() { _ = s.file.Close() }
