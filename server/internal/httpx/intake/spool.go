package intake

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"

	"bothy.example/bothy/server/internal/problem"
)

const (
	// memoryBytes is how much of a body a Spool keeps in memory.
	memoryBytes = 64 << 10
	// copyBytes is small, since every write allocates a buffer of this size and most have small bodies.
	copyBytes = 8 << 10
)

// Spool holds a body, with its start in memory and the rest in an unlinked temporary file. The zero
// Spool is empty.
type Spool struct {
	start []byte
	file  *os.File
	size  int64
}

// Fill reads body into the spool. It stops one byte past the limit, so that the caller can tell
// that the body is too large.
func (s *Spool) Fill(body io.Reader, limit int64) (size int64, err error) {
	size, err = io.CopyBuffer(s, io.LimitReader(body, min(limit+1, memoryBytes)), make([]byte, copyBytes))
	if err == nil && size == memoryBytes {
		_, err = io.CopyBuffer(s, io.LimitReader(body, limit+1-size), make([]byte, memoryBytes))
		size = s.size
	}
	if _, onDisk := errors.AsType[*os.PathError](err); onDisk {
		return size, problem.Outage("the server's temporary folder", err)
	} else if err != nil {
		return size, problem.New(problem.InvalidRequest, "the body was cut off").WithHint("Send it again.").WithCause(err)
	}
	return size, nil
}

func (s *Spool) Write(p []byte) (_ int, err error) {
	s.size += int64(len(p))
	if s.size <= memoryBytes {
		s.start = append(s.start, p...)
		return len(p), nil
	}
	if s.file == nil {
		s.file, err = os.CreateTemp("", "bothy-body-")
		if err == nil {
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
	return io.MultiReader(bytes.NewReader(s.start), bufio.NewReaderSize(io.NewSectionReader(s.file, 0, s.size), memoryBytes))
}

// Close frees the file, if there is one.
func (s *Spool) Close() { _ = s.file.Close() }
