package snapshot_test

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/snapshot"
)

// connection sends what it is given only when it is flushed.
type connection struct {
	bytes.Buffer
	sent   int
	sentAt time.Time
}

func (c *connection) Flush() {
	if c.Len() > c.sent {
		c.sent, c.sentAt = c.Len(), time.Now()
	}
}

func TestSmallFilesFromASlowStoreKeepTheStreamMoving(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const files = 100
		out := &connection{sentAt: time.Now()}
		writer, err := snapshot.NewWriter(out, snapshot.Header{})
		require.NoError(t, err)
		for i := range files {
			time.Sleep(300 * time.Millisecond)
			require.Less(t, time.Since(out.sentAt), 5*time.Second)
			require.NoError(t, writer.Add(snapshot.File{Path: fmt.Sprint(i), Mode: snapshot.ModeFile}, []byte("text")))
		}
		require.NoError(t, writer.Close())

		reader, err := snapshot.NewReader(out)
		require.NoError(t, err)
		defer reader.Close()
		for range files {
			_, _, err = reader.Next()
			require.NoError(t, err)
		}
		_, _, err = reader.Next()
		require.ErrorIs(t, err, io.EOF)
	})
}
