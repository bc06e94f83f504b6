package signed

import "io"

// reopener seeks in a stream by opening it again, once it is read somewhere else.
type reopener struct {
	open   func(offset int64) (io.ReadCloser, error)
	stream io.ReadCloser
	size   int64
	// at is where the stream stands, and wanted where the next read begins.
	at, wanted int64
}

func (r *reopener) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.wanted
	case io.SeekEnd:
		offset += r.size
	}
	r.wanted = offset
	return offset, nil
}

func (r *reopener) Read(buffer []byte) (int, error) {
	if r.at != r.wanted {
		stream, err := r.open(r.wanted)
		if err != nil {
			return 0, err
		}
		_ = r.stream.Close()
		r.stream, r.at = stream, r.wanted
	}
	n, err := r.stream.Read(buffer)
	r.at += int64(n)
	r.wanted = r.at
	return n, err
}

func (r *reopener) Close() error { return r.stream.Close() }
