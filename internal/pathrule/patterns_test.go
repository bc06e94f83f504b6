package pathrule

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPatterns(t *testing.T) {
	patterns := []string{"*.md", "logs/*.csv", "/Café/**"}
	for _, pattern := range patterns {
		assert.NoError(t, CheckPattern(pattern))
	}
	for file, want := range map[string]bool{
		"a/b/README.MD": true, "logs/a.csv": true, "cafe\u0301/x/y": true, "a.md/b": false, "old/logs/a.csv": false,
	} {
		assert.Equal(t, want, MatchesAny(patterns, file), file)
	}
	for _, pattern := range []string{"", "[a", "logs/", "*.{md,txt}", strings.Repeat("a", 300)} {
		assert.Error(t, CheckPattern(pattern), pattern)
	}
}
