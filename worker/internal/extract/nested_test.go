package extract

import (
	"archive/zip"
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/fixture"
)

func sampleArchive() fixture.Parts {
	return fixture.Parts{
		"a/plan.docx": string(fixture.Zip(wordParts(`<w:p><w:ins w:author="Ann">` + run("Plan") + `</w:ins></w:p>`))),
		"b/":          "", "__MACOSX/a/._plan.docx": "\x00\x05", "b/rows.tsv": "Rent\t\t900\r\n",
	}
}

func TestZipArchive(t *testing.T) {
	metadata := assertText(t, fixture.Zip(sampleArchive()), "[file] a/plan.docx", "Plan", tracked("Ann"), "[file] b/rows.tsv", "Rent\t\t900")
	assert.Equal(t, "zip", metadata.Format)
	assertDoubt(t, fixture.Zip(fixture.Parts{"a.exe": "MZ\x00"}), "formats that are not read", "[file] a.exe", "[not read] this format is not read")
}

// rawZip holds one empty entry for each header, whatever the header claims.
func rawZip(t *testing.T, headers ...*zip.FileHeader) []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for _, header := range headers {
		_, err := w.CreateRaw(header)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return file.Bytes()
}

func TestNamesInAZipArchive(t *testing.T) {
	assertDoubt(t, rawZip(t, &zip.FileHeader{Name: "caf\x82.txt"}), "file names are not UTF-8", "[file] café.txt")
	extra := fixture.Binary([]uint16{0x7075, 9}, uint8(1), crc32.ChecksumIEEE([]byte("\xa4\xa0")), "да")
	assertText(t, rawZip(t, &zip.FileHeader{Name: "\xa4\xa0", Extra: extra}), "[file] да")
}

func TestAZipArchiveSaysWhatItLeftOut(t *testing.T) {
	var many []*zip.FileHeader
	for i := range 10_001 {
		many = append(many, &zip.FileHeader{Name: fmt.Sprint(i)})
	}
	deep := []byte("text")
	for range 5 {
		deep = fixture.Zip(fixture.Parts{"inner": string(deep)})
	}
	for reason, content := range map[string][]byte{
		"only the first 10000 files": rawZip(t, many...),
		"nested more than 4 deep":    deep,
		"only up to 128 MiB":         rawZip(t, &zip.FileHeader{Name: "a", UncompressedSize64: 1 << 40}),
		"expands to more than":       rawZip(t, &zip.FileHeader{Name: "a", UncompressedSize64: 100 << 20}),
		"locked":                     rawZip(t, &zip.FileHeader{Name: "a", Flags: 1}, &zip.FileHeader{Name: "b"}),
	} {
		result, _ := parse(t, content)
		assert.True(t, result.Truncated, reason)
		assert.Contains(t, result.Reason, reason)
	}
	assertStatus(t, rawZip(t, &zip.FileHeader{Name: "a", Flags: 1}), artifact.Encrypted, "locked")
}

func TestFilesEmbeddedInDocuments(t *testing.T) {
	packaged := fixture.Binary(uint16(2), "note.txt\x00C:\\note.txt\x00", []uint16{0, 3}, uint32(1), "\x00", uint32(6), "Inside")
	parts := wordParts(paragraph("Outside") + `<w:p><w:del w:author="Ann"><o:OLEObject r:id="3"/></w:del></w:p>`)
	parts["word/_rels/document.xml.rels"] = links("1 package book.xlsx", "2 oleObject object.bin", "3 package deleted.txt")
	parts["word/book.xlsx"] = string(fixture.Zip(workbookParts(`<row><c><v>7</v></c></row>`)))
	parts["word/object.bin"] = string(fixture.Compound(streams{"\x01Ole10Native": fixture.Binary(uint32(len(packaged)), packaged)}))
	parts["word/deleted.txt"] = "Deleted"
	assertText(t, fixture.Zip(parts), "Outside", "[embedded file]", "[sheet 1: Data]", "1: 7", "[embedded file]", "[file] note.txt", "Inside", tracked("Ann"))

	object := fixture.Binary([]uint32{0x501, 2, 8}, "Package\x00", []uint32{0, 0, uint32(len(packaged))}, packaged)
	assertText(t, []byte(`{\rtf1 Outside{\object{\*\objdata `+hex.EncodeToString(object)+`}}}`), "Outside", "[embedded file] note.txt", "Inside")
}

func TestAWorkbookOpensWithTheBuiltInPassword(t *testing.T) {
	locked := func(password string) []byte {
		book := excelize.NewFile()
		var file bytes.Buffer
		require.NoError(t, errors.Join(book.SetCellInt("Sheet1", "A1", -250), book.Write(&file, excelize.Options{Password: password})))
		return file.Bytes()
	}
	assertText(t, locked("VelvetSweatshop"), "--- sheet 1: Sheet1 ---", "1: -250")
	assertStatus(t, locked("another"), artifact.Encrypted, "password")
}

// LibreOffice opens the first three files without asking for a password.
func TestAnExcel97WorkbookOpensWithTheBuiltInPassword(t *testing.T) {
	for name, row := range map[string]string{"xor": "1: Rent | -250.5\n", "cryptoapi": "1: Rent | -250.5\n", "rc4": "5: ~~-250~~ | ~~500~~650 | | 10^6\n"} {
		_, text := parse(t, testFile(t, "locked-"+name+".xls"))
		assert.Contains(t, text, row, name)
	}
	assertStatus(t, testFile(t, "locked-other.xls"), artifact.Encrypted, "password")
}

func TestPlainTextIsCopiedLineForLine(t *testing.T) {
	for _, text := range []string{
		"BMI,age\n22,40", "MZ,Mozambique", "title: Plan\ndate: 2024-03-04\n\nText", "# Notes\nUse <html> or %PDF-1.4 files",
		`<?xml version="1.0"?><svg xmlns="x"/>`, `<?xml version="1.0"?><table><x>1</x><y>2</y></table>`, "a\t\tb  c\n\n\n  café",
	} {
		for _, content := range []string{
			text, "\ufeff" + text + "\n", strings.ReplaceAll(text, "\n", "\r\n"), string(fixture.Wide("\ufeff" + text + "\r\n")),
		} {
			assert.Equal(t, "text", assertText(t, []byte(content), text).Format)
		}
	}
	assertText(t, []byte("a\rb\r--- page 1 ---\r"), "a", "b", `\--- page 1 ---`)
	assertDoubt(t, []byte("é\ncaf\xe9"), "a guess (Windows-1252) (line 2)", "é", "café")
}

func TestPlainTextPastTheLimitIsCut(t *testing.T) {
	for _, piece := range []string{"é", "é\n"} {
		result, text := parseWith(t, newParser(t), []byte("a"+strings.Repeat(piece, 1<<20)), document.Limits{Bytes: 1 << 10, Time: time.Hour})
		assert.Equal(t, "the text was cut at 1.0 KiB", result.Reason)
		assert.InDelta(t, 1<<10, len(text), 50)
	}
}
