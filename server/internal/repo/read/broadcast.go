package read

import (
	"bytes"
	"io"
	"sync"
)

// broadcast keeps what one goroutine writes, for any number to read from the start.
type broadcast struct {
	changed *sync.Cond
	chunks  [][]byte
	size    int
	ended   bool
	err     error
}

func newBroadcast() *broadcast { return &broadcast{changed: sync.NewCond(new(sync.Mutex))} }

func (b *broadcast) Write(chunk []byte) (int, error) {
	b.changed.L.Lock()
	defer b.changed.L.Unlock()
	b.chunks, b.size = append(b.chunks, bytes.Clone(chunk)), b.size+len(chunk)
	b.changed.Broadcast()
	return len(chunk), nil
}

func (b *broadcast) end(err error) {
	b.changed.L.Lock()
	defer b.changed.L.Unlock()
	b.ended, b.err = true, err
	b.changed.Broadcast()
}

func (b *broadcast) sendTo(w io.Writer) error {
	for next := 0; ; next++ {
		chunk, more, err := b.await(next)
		if more {
			_, err = w.Write(chunk)
		}
		if !more || err != nil {
			return err
		}
	}
}

func (b *broadcast) await(i int) (chunk []byte, more bool, err error) {
	b.changed.L.Lock()
	defer b.changed.L.Unlock()
	for i == len(b.chunks) && !b.ended {
		b.changed.Wait()
	}
	if i == len(b.chunks) {
		return nil, false, b.err
	}
	return b.chunks[i], true, nil
}
