package send

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// FuzzEncodedSize checks that the estimate which keeps a request under the server's limit is never too low.
func FuzzEncodedSize(f *testing.F) {
	for _, text := range []string{"plain", "\"\\\n\t", "<>&\u2028", "\x01\x7f\b", "한글", "\xff"} {
		f.Add(strings.Repeat(text, 500))
	}
	f.Fuzz(func(t *testing.T, text string) {
		change := bothy.Put(strings.ToValidUTF8(text, "?"), []byte(text))
		change.Mode = models.ChangeModeExecutable
		encoded, err := json.Marshal(change)
		require.NoError(t, err)
		op := operation{Path: change.Path, Text: change.Text, Base64: change.Base64}
		require.Less(t, len(encoded), op.encodedSize())
	})
}
