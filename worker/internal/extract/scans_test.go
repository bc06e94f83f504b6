package extract

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/worker/internal/fixture"
	"bothy.example/bothy/worker/internal/ocr"
	"bothy.example/bothy/worker/internal/picture"
)

const ocrMark = "[OCR: read from a picture, so letters and digits may be wrong]\n"

func tesseract(t testing.TB) ocr.Program {
	testenv.Program(t, "tesseract", "install the package tesseract-ocr")
	program, err := ocr.Find(t.Context(), "eng")
	require.NoError(t, err)
	return program
}

func render(t testing.TB, parser *Parser, content []byte, page, width int) *image.RGBA {
	var out bytes.Buffer
	require.NoError(t, parser.Render(inMemory(content), page, width, &out))
	decoded, err := png.Decode(&out)
	require.NoError(t, err)
	return decoded.(*image.RGBA)
}

// printed is a page as a scanner would give it, at 200 dots an inch.
func printed(t testing.TB, parser *Parser, content string) *image.Gray {
	return picture.Gray(render(t, parser, fixture.PDF{Pages: []fixture.Page{{Content: content}}}.Bytes(), 1, 1700))
}

func readScans(t testing.TB, parser *Parser, content []byte) (artifact.Artifact, string) {
	var out strings.Builder
	result, err := parser.Parse(inMemory(content), &out, generousLimits(), tesseract(t))
	require.NoError(t, err)
	return result, out.String()
}

// tiffOf writes uncompressed pages, each with its own directory.
func tiffOf(pages ...*image.Gray) []byte {
	out := []byte("II*\x00")
	for _, page := range pages {
		const tags = 7
		pixelsAt := len(out) + 4
		out = append(binary.LittleEndian.AppendUint32(out, uint32(pixelsAt+len(page.Pix))), page.Pix...)
		out = append(out, tags, 0)
		for _, tag := range [tags][2]int{{256, page.Rect.Dx()}, {257, page.Rect.Dy()}, {258, 8}, {262, 1}, {273, pixelsAt}, {278, page.Rect.Dy()}, {279, len(page.Pix)}} {
			out = append(out, fixture.Binary(uint16(tag[0]), uint16(4), uint32(1), uint32(tag[1]))...)
		}
	}
	return append(out, 0, 0, 0, 0)
}

func TestScansAreCountedFirstAndReadLater(t *testing.T) {
	parser := newParser(t)
	const sentence = "The ferry to the island leaves at noon on Tuesday."
	page := printed(t, parser, fixture.Show(72, 700, sentence))
	stamped := fixture.ScanPDF(fixture.Show(72, 40, "Exhibit 12"), page, picture.TurnGray(page, 2))

	result, text := parseWith(t, parser, stamped, generousLimits())
	assert.Equal(t, 2, result.Scans)
	assert.Equal(t, "--- page 1 ---\nExhibit 12\n[scan: not read by OCR]\n--- page 2 ---\n[scan: not read by OCR]\n", text)
	_, text = readScans(t, parser, stamped)
	assert.Equal(t, "--- page 1 ---\nExhibit 12\n"+ocrMark+sentence+"\n--- page 2 ---\n"+ocrMark+sentence+"\n", text)

	result, text = readScans(t, parser, tiffOf(picture.TurnGray(page, 1), picture.TurnGray(page, 3)))
	assert.Equal(t, 2, result.Metadata.Pages)
	assert.Equal(t, "--- page 1 ---\n"+ocrMark+sentence+"\n--- page 2 ---\n"+ocrMark+sentence+"\n", text)

	searchable := fixture.ScanPDF("3 Tr\n"+fixture.Show(72, 700, sentence+" "+sentence), page)
	result, _ = parseWith(t, parser, searchable, generousLimits())
	assert.Zero(t, result.Scans, "another program's OCR has read it")
}

func TestAScannedTableKeepsItsRowsThoughCrooked(t *testing.T) {
	parser := newParser(t)
	content := "0.9997 0.025 -0.025 0.9997 0 0 cm\n"
	for i, row := range [][]string{{"Account", "Debit", "Credit"}, {"Rent", "900", ""}, {"Loan", "", "-250"}, {"Wages", "1,480", ""}} {
		for column, cell := range row {
			content += fixture.Show(100+160*float64(column), 700-18*float64(i), cell)
		}
	}
	_, text := readScans(t, parser, fixture.ScanPDF("", printed(t, parser, content)))
	assert.Regexp(t, `\nAccount \| Debit \| Credit\nRent \| 900.*\nLoan \| +\| -250\nWages \| 1,480`, text)
}

func TestAPictureWithoutWordsHasNoText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	blotches := image.NewGray(image.Rect(0, 0, 120, 90))
	for i := range blotches.Pix {
		blotches.Pix[i] = byte(random.IntN(256))
	}
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, blotches))
	result, _ := readScans(t, newParser(t), file.Bytes())
	assert.Equal(t, artifact.NoText, result.Status)
	assert.Equal(t, "OCR found no text in it", result.Reason)
}

func TestWordsThatTesseractTakesForPicturesAreRead(t *testing.T) {
	content, err := os.ReadFile(filepath.Join(testenv.SharedDocuments(t), "MEDRPT-2024-PAT-3847_medical_report_scan.pdf"))
	require.NoError(t, err)
	parser := newParser(t)
	_, text := readScans(t, parser, fixture.ScanPDF("", render(t, parser, content, 1, 1700)))
	for _, phrase := range []string{"SEATTLE GENERAL HOSPITAL", "persistent headaches", "slightly elevated today", "Heart Rate | 78 bpm"} {
		assert.Contains(t, text, phrase)
	}
}

func TestRender(t *testing.T) {
	parser := newParser(t)
	red := color.RGBA{R: 255, A: 255}
	file := fixture.PDF{Pages: []fixture.Page{{}, {Content: "1 0 0 rg 0 692 100 100 re f", Entries: "/Rotate 90"}}}.Bytes()
	page := render(t, parser, file, 2, 792)
	assert.Equal(t, image.Pt(792, 612), page.Rect.Size())
	assert.Equal(t, red, page.RGBAAt(780, 10))
	assert.Equal(t, color.RGBA{255, 255, 255, 255}, page.RGBAAt(10, 10))
	assert.EqualError(t, parser.Render(inMemory(file), 3, 100, io.Discard), "its last page is 2")
	assert.ErrorContains(t, parser.Render(inMemory([]byte("<p>Text")), 1, 100, io.Discard), "only PDFs and images")

	// A camera saves a photo as the sensor saw it, and says in EXIF how to turn it.
	sensor := image.NewGray(image.Rect(0, 0, 64, 32))
	for y := range 16 {
		copy(sensor.Pix[y*64:], bytes.Repeat([]byte{255}, 32))
	}
	var photo bytes.Buffer
	require.NoError(t, jpeg.Encode(&photo, sensor, nil))
	for orientation, whiteCorner := range map[uint16]image.Point{1: {0, 0}, 2: {1, 0}, 3: {1, 1}, 4: {0, 1}, 5: {0, 0}, 6: {1, 0}, 7: {1, 1}, 8: {0, 1}} {
		exif := fixture.Binary("\xff\xd8\xff\xe1\x00\x22Exif\x00\x00II*\x00", uint32(8), uint16(1), uint16(274), uint16(3), uint32(1), uint32(orientation), uint32(0))
		shown := render(t, parser, append(exif, photo.Bytes()[2:]...), 1, 32)
		size := shown.Rect.Size()
		assert.Equal(t, orientation >= 5, size.Y > size.X, orientation)
		assert.Greater(t, shown.RGBAAt(2+whiteCorner.X*(size.X-5), 2+whiteCorner.Y*(size.Y-5)).R, uint8(200), orientation)
	}
}
