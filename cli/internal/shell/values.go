package shell

import (
	"errors"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// ParseDuration reads Go's durations, and also days, such as "30d".
func ParseDuration(text string) (time.Duration, error) {
	unit := time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text = days + "h"
		unit = 24
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < time.Second || duration > math.MaxInt64/unit {
		return 0, errors.New("give a length of time from a second up, such as 90m, 8h or 30d")
	}
	return duration * unit, nil
}

// TTLFlag adds --ttl, and stores its value in seconds.
func TTLFlag(command *cobra.Command, seconds *int64, byDefault string) {
	command.Flags().Func("ttl", "expire after `DURATION`, such as 90m or 30d (default "+byDefault+")", func(text string) error {
		duration, err := ParseDuration(text)
		*seconds = int64(duration / time.Second)
		return err
	})
}

// Optional returns nil for a zero value, which the API takes as absent.
func Optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
