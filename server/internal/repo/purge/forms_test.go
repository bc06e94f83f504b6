package purge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATextIsFoundAsProgramsEscapeIt(t *testing.T) {
	for text, written := range map[string][]string{
		"Jürgen 😀":   {`J\u00fcrgen \ud83d\ude00`, `J\u00FCrgen \uD83D\uDE00`, "J&#252;rgen &#128512;", "J&#xFC;rgen &#x1F600;"},
		"wJalr/K7M":  {`wJalr\/K7M`},
		"Ash & Oak":  {`Ash \u0026 Oak`, "Ash &amp; Oak"},
		`O'Hara "X"`: {"O&apos;Hara &quot;X&quot;", "O'Hara &quot;X&quot;", `O'Hara ""X""`, "O&#x27;Hara &quot;X&quot;"},
	} {
		texts, err := newTexts([]string{text})
		require.NoError(t, err)
		for _, form := range written {
			assert.Equal(t, "<[purged]>", texts.masked("<"+form+">"))
		}
	}
}
