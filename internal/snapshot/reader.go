package snapshot

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"bothy.example/bothy/internal/pathrule"
)

// ErrSplice means that a splice did not give the right content. The stream must be asked for again, without splices.
var ErrSplice = errors.New("is a change to content that this reader does not have")

// Reader verifies a stream as it goes: every path and link is safe to create,
// and every content matches its id.
type Reader struct {
	Header Header
	// Earlier returns a file's content in the header's From version. Set it to read a stream that has splices.
	Earlier func(path string) []byte

	compressed *zstd.Decoder
	stream     *bufio.Reader
}

// NewReader reads the header. The caller closes the Reader, and r itself.
func NewReader(r io.Reader) (*Reader, error) {
	compressed, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8*windowSize))
	if err != nil {
		return nil, err
	}
	reader := &Reader{compressed: compressed, stream: bufio.NewReaderSize(compressed, maxLineSize)}
	err = reader.readLine(&reader.Header)
	if err == nil && (reader.Header.Format < 1 || reader.Header.Format > Format) {
		err = fmt.Errorf("the server sent snapshot format %d, and this program reads format %d: upgrade it", reader.Header.Format, Format)
	}
	if err != nil {
		reader.Close()
		return nil, err
	}
	return reader, nil
}

// Next returns the next file and its whole content, which the caller may keep.
// It returns io.EOF only at the end of a whole stream.
func (r *Reader) Next() (File, []byte, error) {
	var line struct {
		File
		End bool `json:"end"`
	}
	if err := r.readLine(&line); err != nil {
		return File{}, nil, err
	}
	if line.End {
		return File{}, nil, r.finish()
	}
	content, err := r.readContent(line.File)
	if err != nil {
		return File{}, nil, fmt.Errorf("in the snapshot, %q %w", line.Path, err)
	}
	return line.File, content, nil
}

// Close releases the decompressor.
func (r *Reader) Close() { r.compressed.Close() }

func (r *Reader) readContent(file File) ([]byte, error) {
	if err := pathrule.Check(file.Path); err != nil {
		return nil, err
	}
	if file.Deleted {
		return nil, nil
	}
	if file.Size < 0 || file.Size > MaxFileSize {
		return nil, fmt.Errorf("claims %d bytes, and the limit is %d", file.Size, MaxFileSize)
	}
	content := make([]byte, file.Size)
	if _, err := io.ReadFull(r.stream, content); err != nil {
		return nil, fmt.Errorf("was cut off: %w", unexpected(err))
	}
	content, err := r.complete(file, content)
	if err != nil {
		return nil, err
	}
	switch file.Mode {
	case ModeFile, ModeExecutable:
		return content, nil
	case ModeSymlink:
		return content, pathrule.CheckLink(file.Path, string(content))
	}
	return nil, fmt.Errorf("has the unknown mode %q", file.Mode)
}

// complete returns a file's whole content, once that is known to match its id.
func (r *Reader) complete(file File, sent []byte) ([]byte, error) {
	if file.Keep.IsZero() {
		if BlobID(sent) != file.Blob {
			return nil, errors.New("does not match its id")
		}
		return sent, nil
	}
	var earlier []byte
	if r.Earlier != nil {
		earlier = r.Earlier(file.Path)
	}
	if !file.Keep.Fits(int64(len(earlier))) || file.Keep.Start+file.Size+file.Keep.End > MaxFileSize {
		return nil, ErrSplice
	}
	whole := file.Keep.Apply(earlier, sent)
	if BlobID(whole) != file.Blob {
		return nil, ErrSplice
	}
	return whole, nil
}

// finish reads to the end of the stream, because Zstandard's checksum follows the last line.
func (r *Reader) finish() error {
	if _, err := r.stream.ReadByte(); err != nil {
		return err
	}
	return errors.New("the snapshot goes on after its end")
}

func (r *Reader) readLine(into any) error {
	line, err := r.stream.ReadSlice('\n')
	if err == nil {
		err = json.Unmarshal(line, into)
	}
	if err != nil {
		return fmt.Errorf("read the snapshot: %w", unexpected(err))
	}
	return nil
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
