package snapshot

import (
	"encoding/json"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
)

// windowSize is small to limit the memory of both the writer and the reader.
const windowSize = 1 << 20

// maxHeld is how long files may wait in the compressor. Small ones from a slow store could
// otherwise leave the connection silent until a load balancer closes it.
const maxHeld = 4 * time.Second

// Writer produces a stream. If it is never closed, readers report the stream as cut off.
type Writer struct {
	compressed *zstd.Encoder
	lines      *json.Encoder
	out        io.Writer
	flushed    time.Time
}

// NewWriter starts a stream with its header.
func NewWriter(w io.Writer, header Header) (*Writer, error) {
	compressed, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(windowSize), zstd.WithLowerEncoderMem(true))
	if err != nil {
		return nil, err
	}
	writer := &Writer{compressed: compressed, lines: json.NewEncoder(compressed), out: w, flushed: time.Now()}
	header.Format = Format
	if header.Epoch == 0 {
		header.Format = 1
	}
	return writer, writer.lines.Encode(header)
}

// Add writes one file, without the bytes that it keeps. It fills in the size, and the blob id if that is empty.
func (w *Writer) Add(file File, content []byte) error {
	if file.Blob == "" && !file.Deleted {
		file.Blob = BlobID(content)
	}
	content = file.Keep.Middle(content)
	file.Size = int64(len(content))
	if err := w.lines.Encode(file); err != nil {
		return err
	}
	if _, err := w.compressed.Write(content); err != nil || time.Since(w.flushed) < maxHeld {
		return err
	}
	return w.flush()
}

func (w *Writer) flush() error {
	w.flushed = time.Now()
	err := w.compressed.Flush()
	if buffered, ok := w.out.(interface{ Flush() }); ok && err == nil {
		buffered.Flush()
	}
	return err
}

// Close writes the end marker, which tells readers that the stream is complete.
func (w *Writer) Close() error {
	if _, err := io.WriteString(w.compressed, `{"end":true}`+"\n"); err != nil {
		return err
	}
	return w.compressed.Close()
}
