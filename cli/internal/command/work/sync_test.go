package work

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/cli/internal/checkout"
)

func TestATimeAfterWaitParsedIsToldFromANameThatLooksLikeOne(t *testing.T) {
	for _, test := range []struct {
		typed, left   string
		flagged, want time.Duration
	}{
		{"acme 30s", "acme", usualWait, 30 * time.Second},
		{"30s acme notes", "acme notes", usualWait, 30 * time.Second},
		{"3m", "3m", usualWait, usualWait},
		{"3m 30s", "3m", usualWait, 30 * time.Second},
		{"acme 0", "acme 0", usualWait, usualWait},
		{"acme 30s", "acme 30s", 0, 0},
	} {
		options := checkout.SyncOptions{WaitParsed: test.flagged}
		assert.Equal(t, strings.Fields(test.left), takeWait(strings.Fields(test.typed), 1, &options), test.typed)
		assert.Equal(t, test.want, options.WaitParsed, test.typed)
	}
}
