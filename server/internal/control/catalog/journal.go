package catalog

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"bothy.example/bothy/server/internal/storage/fence"
)

const (
	// format is the version of the journal, and of the records in either store.
	format = 2

	// tailWindow is how much of the file's end is read first to find its last line.
	tailWindow = 4 << 10
)

var errDamaged = errors.New("the catalog's journal is damaged")

// position names one commit. The zero position is that of a catalog which has no journal yet.
type position struct {
	Sequence int64 `json:"sequence"`
	// Operation is random, so that two commits with the same sequence can be told apart.
	Operation string `json:"operation"`
	// Previous is the operation of the commit before.
	Previous string `json:"previous,omitempty"`
}

// line is one line of the journal, after its checksum. The file starts with a snapshot: lines that
// have only writes, and then one that has only a position. Each later line is one commit.
type line struct {
	Format int `json:"format"`
	position
	// Writes has null for a key that was deleted.
	Writes Dump `json:"writes,omitempty"`
	// Snapshot is the size of the snapshot's lines, so that the last line tells when to compact.
	Snapshot int64 `json:"snapshot,omitempty"`
}

func checksum(text []byte) string {
	return fmt.Sprintf("%08x", crc32.Checksum(text, crc32.MakeTable(crc32.Castagnoli)))
}

func (l line) write(w io.Writer) (int, error) {
	l.Format = format
	text, err := json.Marshal(l)
	if err != nil {
		return 0, err
	}
	return fmt.Fprintf(w, "%s %s\n", checksum(text), text)
}

// parseLine returns errDamaged for a line that is torn, or fails its checksum.
func parseLine(text []byte) (parsed line, _ error) {
	text, ended := bytes.CutSuffix(text, []byte("\n"))
	sum, text, _ := bytes.Cut(text, []byte(" "))
	if !ended || string(sum) != checksum(text) {
		return parsed, errDamaged
	}
	err := json.Unmarshal(text, &parsed)
	if parsed.Format > format {
		return parsed, fmt.Errorf("the catalog's journal is in format %d, and this bothyd reads formats up to %d: run a newer bothyd", parsed.Format, format)
	}
	return parsed, err
}

// journal is the file, which processes share. Whoever changes it must hold its lock.
type journal struct {
	path string
	// known saves reading the file again while it has not changed.
	known atomic.Pointer[end]
}

// end is the last whole line of the journal. Anything after size was torn by a crash.
type end struct {
	position
	size, snapshot int64
	file           fs.FileInfo
}

// end needs no lock. It opens the file each time, because only that makes NFS ask for its size.
func (j *journal) end() (end, error) {
	file, err := fence.Open(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		return end{}, nil
	} else if err != nil {
		return end{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	// Locking a missing journal leaves an empty one.
	if err != nil || info.Size() == 0 {
		return end{}, err
	}
	if known := j.known.Load(); known != nil && known.size == info.Size() && os.SameFile(known.file, info) && known.file.ModTime().Equal(info.ModTime()) {
		return *known, nil
	}
	if err := fence.BypassCache(file); err != nil {
		return end{}, err
	}
	last, size, err := lastLine(file, info.Size())
	if err != nil {
		return end{}, err
	}
	found := end{last.position, size, last.Snapshot, info}
	j.known.Store(&found)
	return found, nil
}

// lastLine returns the last whole line of a file, and the offset after it.
func lastLine(file io.ReaderAt, size int64) (line, int64, error) {
	for window := int64(tailWindow); ; window *= 4 {
		start := max(0, size-window)
		tail, err := io.ReadAll(io.NewSectionReader(file, start, size-start))
		if err != nil {
			return line{}, 0, err
		}
		for len(tail) > 0 {
			from := bytes.LastIndexByte(tail[:len(tail)-1], '\n') + 1
			if last, err := parseLine(tail[from:]); !errors.Is(err, errDamaged) {
				return last, start + int64(len(tail)), err
			}
			tail = tail[:from]
		}
		if start == 0 {
			return line{}, 0, nil
		}
	}
}

// appendCommit durably adds a commit after the end.
func appendCommit(held *fence.Lock, after end, at position, writes Dump) error {
	var text bytes.Buffer
	_, err := line{position: at, Writes: writes, Snapshot: after.snapshot}.write(&text)
	if err == nil {
		err = held.File.Truncate(after.size)
	}
	if err == nil {
		err = held.Write(text.Bytes(), after.size)
	}
	return errors.Join(held.Check(), err)
}

// replaceWithSnapshot durably starts the journal again, from the records that fill passes to add in batches.
func replaceWithSnapshot(ctx context.Context, held *fence.Lock, at position, fill func(add func(Dump) error) error) error {
	return held.Replace(ctx, func(w io.Writer) error {
		var size int64
		err := fill(func(records Dump) error {
			written, err := line{Writes: records}.write(w)
			size += int64(written)
			return err
		})
		if err == nil {
			_, err = line{position: at, Snapshot: size}.write(w)
		}
		return err
	})
}

// replay returns the records as they were at the end. With errDamaged, it returns those before the damage.
func (j *journal) replay(to end) (Dump, error) {
	records := Dump{}
	if to.file == nil {
		return records, nil
	}
	file, err := os.Open(j.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines := bufio.NewReader(io.LimitReader(file, to.size))
	var at position
	for offset := int64(0); offset < to.size; {
		text, err := lines.ReadBytes('\n')
		if err != nil {
			return nil, err
		}
		next, err := parseLine(text)
		if err == nil && !next.comesAfter(at, offset) {
			err = errDamaged
		}
		if err != nil {
			return records, fmt.Errorf("%w, after byte %d of %s", err, offset, j.path)
		}
		for key, value := range next.Writes {
			records[key] = value
			if string(value) == "null" {
				delete(records, key)
			}
		}
		at = next.position
		offset += int64(len(text))
	}
	if at.Sequence == 0 {
		return records, fmt.Errorf("%w: the snapshot in %s has no end", errDamaged, j.path)
	}
	return records, nil
}

// comesAfter reports whether no line is missing before this one, which starts at the offset.
func (l line) comesAfter(last position, offset int64) bool {
	if last.Sequence == 0 {
		return l.Sequence == 0 || l.Snapshot == offset
	}
	return l.follows(last)
}

func (p position) follows(last position) bool {
	return p.Sequence == last.Sequence+1 && p.Previous == last.Operation
}
