package ocr

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWordWhoseBoxIsTooWideKeepsItsTurn(t *testing.T) {
	words, err := parseHOCR(strings.NewReader(`<span title="bbox 0 0 300 22; x_size 22">
		<span class="ocrx_word" title="bbox 0 0 159 22; x_wconf 93">panel</span>
		<span class="ocrx_word" title="bbox 57 0 76 22; x_wconf 95">in</span>
		<span class="ocrx_word" title="bbox 84 0 154 22; x_wconf 40">6weeks</span>
		<span class="ocrx_word" title="bbox 161 0 210 22; x_wconf 96">after</span></span>`))
	require.NoError(t, err)
	assert.Equal(t, []string{"panel in 6weeks[?] after"}, new(Scans).linesOf(words))
}
