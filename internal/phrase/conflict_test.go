package phrase

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
)

func TestPlaceLines(t *testing.T) {
	long := strings.Repeat("é", 500)
	text := PlaceLines([]models.ConflictPlace{{Line: 2, Within: "a\nb", Base: long + " rose", Mine: long + " fell\x1b" + long}}, 3)
	assert.Contains(t, text, `line 2 of theirs, in a\nb`)
	assert.Contains(t, text, "theirs: (nothing)\n    and 3 more places")
	assert.Contains(t, text, "é rose\n", "the excerpt shows where long texts differ")
	assert.Contains(t, text, `é fell\u001bé`)
	assert.Less(t, len(text), 1000)
}
