package blob

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"mime"
	"strings"
)

// ContentType is the type that every object is served as, so that no browser runs one as script.
const ContentType = "application/octet-stream"

const keyCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

// CheckKey refuses a key that could mean something else in a path or a URL. A key's segments
// consist of letters, digits, dots, dashes and underscores, and do not start with a dot. Callers
// must also never use one key as the folder of another.
func CheckKey(key string) error {
	for segment := range strings.SplitSeq(key, "/") {
		if segment == "" || segment[0] == '.' || strings.Trim(segment, keyCharacters) != "" {
			return fmt.Errorf("%q is not a valid object key", key)
		}
	}
	return nil
}

// DigestOf returns the digest of content.
func DigestOf(content []byte) Digest {
	sum := sha256.Sum256(content)
	return Digest{SHA256: hex.EncodeToString(sum[:]), Size: int64(len(content))}
}

// Attachment returns the Content-Disposition of a download.
func Attachment(filename string) string {
	if filename == "" {
		return "attachment"
	}
	return mime.FormatMediaType("attachment", map[string]string{"filename": filename})
}

// Checked wraps content in a reader that fails with ErrMismatch if it does not match want. The
// reader holds back the last bytes until the hash is verified, so a receiver that only counts bytes
// never gets a complete but wrong object.
func Checked(content io.Reader, want Digest) io.Reader {
	return &checked{content: content, want: want, left: want.Size, hash: sha256.New()}
}

type checked struct {
	content io.Reader
	want    Digest
	left    int64
	hash    hash.Hash
	end     error
}

func (c *checked) Read(buffer []byte) (n int, err error) {
	if c.end != nil {
		return 0, c.end
	}
	if c.left > 0 {
		n, err = c.content.Read(buffer[:min(int64(len(buffer)), c.left)])
		c.hash.Write(buffer[:n])
		c.left -= int64(n)
	}
	ended := errors.Is(err, io.EOF)
	switch {
	case err != nil && !ended:
		c.end = err
	case c.left > 0 && !ended:
		return n, nil
	default:
		c.end = c.verify()
	}
	if errors.Is(c.end, io.EOF) {
		return n, io.EOF
	}
	return 0, c.end
}

// verify returns io.EOF if exactly the wanted content was read and nothing follows it.
func (c *checked) verify() error {
	if c.left != 0 || hex.EncodeToString(c.hash.Sum(nil)) != c.want.SHA256 {
		return ErrMismatch
	}
	if _, err := io.ReadFull(c.content, make([]byte, 1)); err != nil {
		return err
	}
	return ErrMismatch
}
