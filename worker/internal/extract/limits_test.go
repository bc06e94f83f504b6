package extract

import (
	"archive/zip"
	"bytes"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/fixture"
	"bothy.example/bothy/worker/internal/ocr"
)

func TestImagesGiveFormatAndDimensions(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 30, 20))
	for format, encode := range map[string]func(io.Writer) error{
		"png":  func(w io.Writer) error { return png.Encode(w, picture) },
		"jpg":  func(w io.Writer) error { return jpeg.Encode(w, picture, nil) },
		"gif":  func(w io.Writer) error { return gif.Encode(w, picture, nil) },
		"bmp":  func(w io.Writer) error { return bmp.Encode(w, picture) },
		"tiff": func(w io.Writer) error { return tiff.Encode(w, picture, nil) },
		"webp": func(w io.Writer) error {
			_, err := w.Write(fixture.Binary("RIFF", uint32(18), "WEBPVP8L", uint32(6), "\x2f", uint32(29|19<<14), "\x00"))
			return err
		},
		"heic": func(w io.Writer) error {
			_, err := io.WriteString(w, "\x00\x00\x00\x10ftypheic\x00\x00\x00\x00\x00\x00\x00\x14ispe\x00\x00\x00\x00\x00\x00\x00\x1e\x00\x00\x00\x14")
			return err
		},
	} {
		var file bytes.Buffer
		require.NoError(t, encode(&file))
		assert.Equal(t, artifact.Metadata{Format: format, Width: 30, Height: 20}, assertStatus(t, file.Bytes(), artifact.NoText, "text in"))
	}
}

func TestWhatIsNoDocumentIsDeclinedFromItsHead(t *testing.T) {
	for _, head := range []string{"\x00\x00\x00\x18ftypmp42\x00\x00\x00\x00", "\x00\x01\x02\xff\xfe"} {
		result, declined := Decline([]byte(head))
		assert.True(t, declined, head)
		assert.Equal(t, artifact.Unsupported, result.Status, head)
		assert.Contains(t, result.Reason, "not read", head)
	}
	assertStatus(t, fixture.Zip(fixture.Parts{"[Content_Types].xml": "<Types/>", "xl/workbook.bin": "\x00"}), artifact.Unsupported, "not read")
}

func TestEveryCutOfAContainerFails(t *testing.T) {
	for name, whole := range map[string][]byte{
		"docx": fixture.Zip(sampleWord()), "odt": fixture.Zip(sampleOpenText()), "rtf": []byte(sampleRTF),
		"doc": fixture.Compound(sampleDoc()), "xls": fixture.Compound(sampleXLS()), "ppt": fixture.Compound(samplePPT()),
	} {
		for size := 8; size < len(whole); size += 61 {
			result, _ := parse(t, whole[:size])
			require.Equal(t, artifact.Failed, result.Status, "%s cut to %d bytes", name, size)
			require.Contains(t, result.Reason, "cut off")
		}
	}
}

func TestAZipBombIsRefusedUnread(t *testing.T) {
	// The part's bytes are not even deflated: reading them would give another error.
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	part, err := w.CreateRaw(&zip.FileHeader{Name: "_rels/.rels", Method: zip.Deflate, UncompressedSize64: 1 << 30, CompressedSize64: 1})
	require.NoError(t, err)
	_, err = part.Write([]byte{0xff})
	require.NoError(t, errors.Join(err, w.Close()))
	assertStatus(t, file.Bytes(), artifact.Failed, "expands to more than 64 MiB")
}

func TestAPartThatIsSkimmedFirstCountsOnce(t *testing.T) {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	part, err := w.Create("word/document.xml")
	require.NoError(t, err)
	_, err = io.WriteString(part, wordParts(paragraph("Fits"))["word/document.xml"]+strings.Repeat(" ", 40<<20))
	require.NoError(t, errors.Join(err, w.Close()))
	assertText(t, file.Bytes(), "Fits")
}

func TestAPartReadOverAndOverUsesUpTheBudget(t *testing.T) {
	parts := wordParts(strings.Repeat(`<dgm:relIds r:dm="8"/>`, 200))
	parts["word/data.xml"] = "<dataModel/>" + strings.Repeat(" ", 1<<20)
	assertStatus(t, fixture.Zip(parts), artifact.Failed, "expands to more than")
}

func TestDeepNestingFails(t *testing.T) {
	assertStatus(t, fixture.Zip(wordParts(strings.Repeat("<w:sdt>", 100_000))), artifact.Failed, "nested more than 500")
	assertStatus(t, []byte(`{\rtf1`+strings.Repeat(`{\footnote `, 100_000)), artifact.Failed, "nested more than 500")
	assertStatus(t, []byte(strings.Repeat("<div>", 100_000)), artifact.Failed, "cannot be parsed")
}

func TestEntitiesAreNotExpanded(t *testing.T) {
	parts := wordParts(paragraph("&b;"))
	parts["word/document.xml"] = `<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>` + parts["word/document.xml"]
	assertStatus(t, fixture.Zip(parts), artifact.Failed, "damaged")
}

func TestTextCutAtALimitSaysSo(t *testing.T) {
	endless := fixture.Zip(openDocument("spreadsheet", "",
		`<table name="A"><table-row number-rows-repeated="2000000000"><table-cell number-columns-repeated="2000000000"><p>é</p></table-cell></table-row></table>`))

	result, text := parseWith(t, newParser(t), endless, document.Limits{Bytes: 1 << 20, Time: time.Hour})
	assert.Equal(t, artifact.Ready, result.Status)
	assert.True(t, result.Truncated)
	assert.Equal(t, "the text was cut at 1.0 MiB", result.Reason)
	assert.True(t, strings.HasSuffix(text, "\n[truncated: the text was cut at 1.0 MiB]\n"))
	assert.InDelta(t, 1<<20, len(text), 100)

	result, _ = parseWith(t, newParser(t), []byte(samplePage), document.Limits{Bytes: 1 << 20, Time: time.Nanosecond})
	assert.Contains(t, result.Reason, "cut after 1ns")
}

func TestAFullDiskIsNotTheDocumentsFault(t *testing.T) {
	full := errors.New("no space left")
	reader, writer := io.Pipe()
	_ = reader.CloseWithError(full)
	_, err := newParser(t).Parse(io.NewSectionReader(strings.NewReader(samplePage), 0, int64(len(samplePage))), writer, generousLimits(), ocr.Program{})
	assert.ErrorIs(t, err, full)
}
