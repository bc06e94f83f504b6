package purgemark_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/purgemark"
)

func TestOnlyTextInPlaceOfAMarkCounts(t *testing.T) {
	const earlier = "# Setup\nkey = [purged];\n- one\n[purged]\n- two\n"
	for later, want := range map[string]bool{
		"# Setup\nkey = hunter2;\n- one\n[purged]\n- two\n- three\n":  true,
		"# Setup\r\nkey = [purged];\r\n- one\r\nhunter2\r\n- two\r\n": true,
		earlier + "key = other;\n":                                    false,
		"# Setup\n- one\n- two\n- three\n":                            false,
		"# Setup\nkey = ;\n- one\n[purged]\n- two\n":                  false,
	} {
		assert.Equal(t, want, purgemark.IsFilledIn([]byte(earlier), []byte(later)), later)
	}
}
