package blob_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/blob"
)

func TestCheckedYieldsAWholeObjectOnlyIfItIsRight(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	for range 2000 {
		content := make([]byte, random.IntN(40))
		_, _ = source.Read(content)
		sent := append(bytes.Clone(content), 0)[:max(0, len(content)+random.IntN(3)-1)]
		if len(sent) > 0 && random.IntN(3) == 0 {
			sent[random.IntN(len(sent))]++
		}
		deliver := []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}[random.IntN(3)]

		got, err := io.ReadAll(blob.Checked(deliver(bytes.NewReader(sent)), blob.DigestOf(content)))
		if bytes.Equal(sent, content) {
			require.NoError(t, err)
			require.Equal(t, content, got)
		} else {
			require.ErrorIs(t, err, blob.ErrMismatch)
			require.Less(t, len(got), max(1, len(content)))
		}
	}
}
