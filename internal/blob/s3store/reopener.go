package s3store

import "io"

// reopener adds Seek to a stream. After a seek, the next Read opens the stream again at the new
// offset.
type reopener struct {
	open   func(offset int64) (io.ReadCloser, error)
	stream io.ReadCloser
	size   int64
	// at is the stream's current offset, and wanted is the offset of the next Read.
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
		r.stream = stream
		r.at = r.wanted
	}
	n, err := r.stream.Read(buffer)
	r.at += int64(n)
	r.wanted = r.at
	return n, err
}

func (r *reopener) Close() error { return r.stream.Close() }
