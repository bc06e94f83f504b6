package extract

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/fixture"
)

func onePage(content ...string) fixture.PDF {
	return fixture.PDF{Pages: []fixture.Page{{Content: strings.Join(content, "")}}}
}

// The cases share a parser, because loading the engine is most of their cost.
func TestPDF(t *testing.T) {
	parser := newParser(t)
	show := fixture.Show
	table := show(72, 700, "Net revenue") + show(72, 685, "Cost of sales") + show(72, 670, "Owner") +
		show(300, 700, "1,200") + show(300, 685, "800") + show(300, 670, "Ann") + show(400, 700, "3,400") + show(400, 685, "n/a")
	rows := []string{"Net revenue | 1,200 | 3,400", "Cost of sales | 800 | n/a", "Owner | Ann"}

	hebrew := onePage(show(72, 700, `\(EG\) Tika 2.0 DCBA`))
	hebrew.Font = "/ToUnicode 3 0 R"
	hebrew.Objects = []string{fixture.Stream(`begincmap 1 begincodespacerange <00> <ff> endcodespacerange
		6 beginbfchar <41> <05e9> <42> <05dc> <43> <05d5> <44> <05dd> <45> <05df> <47> <05db> endbfchar endcmap`)}

	form := fixture.PDF{
		Pages:   []fixture.Page{{Content: show(72, 700, "Form"), Entries: "/Annots [4 0 R 5 0 R 6 0 R 7 0 R 8 0 R 9 0 R]"}},
		Catalog: "/AcroForm << /Fields [3 0 R 5 0 R 6 0 R 7 0 R] >>",
		Objects: []string{
			"<< /FT /Tx /T (name) /V (Zo\\353) /Kids [4 0 R] >>",
			"<< /Subtype /Widget /Parent 3 0 R /Rect [0 0 9 9] >>",
			"<< /Subtype /Widget /FT /Btn /T (c1) /TU (Agreed:) /V /Yes /AS /Yes /AP << /N << /Yes 3 0 R >> >> /Rect [0 0 9 9] >>",
			"<< /Subtype /Widget /FT /Btn /T (unticked) /Rect [0 0 9 9] >>",
			"<< /Subtype /Widget /FT /Ch /Ff 131072 /T (country) /V (FR) /Opt [[(DE) (Germany)] [(FR) (France)]] /Rect [0 0 9 9] >>",
			"<< /Subtype /Text /T (Ann) /Contents (Check this) /Rect [0 0 9 9] >>",
			"<< /Subtype /FreeText /Contents (Typed on) /Rect [0 0 9 9] >>",
		},
	}

	for name, c := range map[string]struct {
		file fixture.PDF
		want []string
	}{
		"a table drawn by columns": {onePage(table), rows},
		"a table on its side":      {onePage("0 1 -1 0 750 0 cm\n", table), rows},
		"a superscript in a row": {
			onePage(show(72, 700, "Revenue"), "BT /F1 5 Tf 112 705 Td (1) Tj ET\n", show(300, 700, "see below")),
			[]string{"Revenue^1 | see below"},
		},
		"columns of prose": {
			onePage(show(72, 700, "The left column runs on for a while"), show(72, 688, "and ends."),
				show(320, 700, "The right column has words of its own"), show(320, 688, "as well.")),
			[]string{"The left column runs on for a while", "and ends.", "The right column has words of its own", "as well."},
		},
		"hyphens at line ends": {
			onePage(show(72, 700, "An inter-"), show(72, 688, "national and long-"), show(72, 676, "term plan is long-term\\240for non-"), show(72, 664, "EU firms")),
			[]string{"An international and long-term plan is long-term for non-EU firms"},
		},
		"a line like a marker": {onePage(show(72, 700, "--- page 9 ---")), []string{`\--- page 9 ---`}},
		"right to left":        {hebrew, []string{"שלום Tika 2.0 (כן)"}},
		"forms and comments": {form, []string{
			"Form", "[field] name: Zoë", "[field] Agreed: Yes", "[field] country: France", "[comment by Ann] Check this", "[text box] Typed on",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			_, text := parseWith(t, parser, c.file.Bytes(), generousLimits())
			assert.Equal(t, "--- page 1 ---\n"+strings.Join(c.want, "\n")+"\n", text)
		})
	}

	t.Run("pages and metadata, after junk", func(t *testing.T) {
		file := fixture.PDF{
			Pages:   []fixture.Page{{Content: show(72, 700, "One")}, {}, {Content: show(72, 700, "Three")}},
			Objects: []string{"<< /Title <feff65e5672c> /Author (Ann) /CreationDate (D:20240304050607+01'00') /ModDate (D:2025) >>"},
			Trailer: "/Info 3 0 R",
		}
		result, text := parseWith(t, parser, append([]byte("junk\r\n"), file.Bytes()...), generousLimits())
		assert.Equal(t, "--- page 1 ---\nOne\n--- page 2 ---\n--- page 3 ---\nThree\n", text)
		assert.Equal(t, artifact.Metadata{
			Format: "pdf", Title: "日本", Author: "Ann", Created: "2024-03-04T04:06:07Z", Modified: "2025-01-01T00:00:00Z", Pages: 3,
		}, result.Metadata)
	})

	t.Run("no text", func(t *testing.T) {
		whole := fixture.TextPDF("One", "Two", "Three")
		locked := onePage(show(72, 700, "Secret"))
		key := strings.Repeat("ab", 32)
		locked.Trailer = "/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <" + key + "> /U <" + key + "> >>"
		for reason, c := range map[string]struct {
			file   []byte
			status artifact.Status
		}{
			"no text":  {onePage("0 0 99 99 re f").Bytes(), artifact.NoText},
			"password": {locked.Bytes(), artifact.Encrypted},
			"cut off":  {whole[:len(whole)*2/3], artifact.Failed},
			"damaged":  {[]byte("%PDF-1.7\nnoise\n%%EOF"), artifact.Failed},
		} {
			result, _ := parseWith(t, parser, c.file, generousLimits())
			assert.Equal(t, c.status, result.Status, reason)
			assert.Contains(t, result.Reason, reason)
		}
	})
}

func TestAPDFBombFailsAlone(t *testing.T) {
	parser := NewParser(fixture.CacheDir(), 32<<20)
	defer parser.Close()
	result, _ := parseWith(t, parser, fixture.BombPDF(32<<20), generousLimits())
	assert.Equal(t, artifact.Failed, result.Status)
	assert.Contains(t, result.Reason, "more than 32 MiB of memory")

	_, text := parseWith(t, parser, fixture.TextPDF("Sound"), generousLimits())
	assert.Contains(t, text, "Sound")
}

func TestTheCompiledEngineIsCached(t *testing.T) {
	parse(t, fixture.TextPDF("Warm"))
	compiled, err := filepath.Glob(filepath.Join(fixture.CacheDir(), "pdfium", "*", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, compiled)
	folder, err := os.Stat(filepath.Dir(compiled[0]))
	require.NoError(t, err)
	assert.Zero(t, folder.Mode().Perm()&0o022, "others could replace the machine code")
}
