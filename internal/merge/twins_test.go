package merge

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEditNeverLandsOnATwinThatMayHaveBeenDeleted(t *testing.T) {
	const base = "The first point is open.\n\nTo do.\n\nTo do.\n\nThe end.\n"
	const theirs = "The first point is closed.\n\nTo do.\n\nThe end.\n"
	for _, mine := range []string{"The first point is open.\n\nTo do.\n\nTo do. Ask Ben.\n\nThe end.\n", "The first point is open.\n\nTo do. Ask Ben.\n\nTo do.\n\nThe end.\n"} {
		assert.NotEmpty(t, Text("a.md", []byte(base), []byte(theirs), []byte(mine), Options{}).Conflict)
	}
}
