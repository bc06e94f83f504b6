package history

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSinceReadsDatesInTheLocalZone(t *testing.T) {
	now := time.Date(2026, 12, 2, 9, 0, 0, 0, time.FixedZone("Seoul", 9*3600))
	for typed, want := range map[string]string{
		"2026-12-01":                "2026-11-30 15:00:00",
		"2026-12-01 09:30":          "2026-12-01 00:30:00",
		"2026-12-01T09:30:05.25Z":   "2026-12-01 09:30:05",
		"2026-12-01 09:30:05 -0100": "2026-12-01 10:30:05",
		"3d":                        "2026-11-29 00:00:00",
	} {
		version, moment, err := parseSince(typed, now)
		require.NoError(t, err, typed)
		assert.Nil(t, version)
		assert.Equal(t, want, moment.UTC().Format(time.DateTime))
	}
}
