package purgemark

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReplaced(t *testing.T) {
	for name, c := range map[string]struct {
		earlier, later string
		want           []string
	}{
		"in a line":           {"A.\nThe key is k-1.23.\nB.\n", "A.\nThe key is [purged].\nB.\n", []string{"k-1.23"}},
		"a whole line":        {"A.\r\nk-123\r\n", "A.\r\n[purged]\r\n", []string{"k-123"}},
		"at the very end":     {"key=k-123", "key=[purged]", []string{"k-123"}},
		"two in a row":        {"ann,k-123,k-456,x\n", "ann,[purged],[purged],x\n", []string{"k-123", "k-456"}},
		"several lines":       {"key: first\nsecond\nend\n", "key: [purged]\nend\n", []string{"first"}},
		"beside a later edit": {"One.\nThe password for it is k-123.\n", "Two.\nThe password for it is [purged].\n", []string{"k-123"}},
		"an earlier mark":     {"a [purged] b\n", "a [purged] b, c\n", nil},
		"a new line":          {"A.\n", "A.\nIt says [purged].\n", nil},
	} {
		assert.Equal(t, c.want, Replaced([]byte(c.earlier), []byte(c.later)), name)
	}
}
