package bothy

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
)

// ErrContentMismatch says that bytes do not have the size and hash that they were given:
// a file changed during its upload, or a download was damaged.
var ErrContentMismatch = errors.New("the content does not match its size and SHA-256")

func (t *transfer) verified(content io.Reader) io.Reader {
	return &verifier{content: content, transfer: t, sum: sha256.New()}
}

// verifier checks the size and hash of content. It withholds the last bytes if they
// are wrong, so that no reader mistakes the content for complete.
type verifier struct {
	content  io.Reader
	transfer *transfer
	sum      hash.Hash
	read     int64
	end      error
}

func (v *verifier) Read(p []byte) (int, error) {
	if v.end != nil {
		return 0, v.end
	}
	want := v.transfer.object
	n, err := v.content.Read(p)
	v.sum.Write(p[:n])
	v.read += int64(n)
	switch {
	case v.read == want.Size && hex.EncodeToString(v.sum.Sum(nil)) == want.OID:
		v.end = io.EOF
	case v.read >= want.Size || err == io.EOF: //nolint:errorlint // A wrapped EOF is a connection that broke.
		v.end = ErrContentMismatch
		return 0, v.end
	default:
		v.end = err
	}
	v.transfer.count(v.read)
	return n, v.end
}
