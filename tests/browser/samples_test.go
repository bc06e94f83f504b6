package browser

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func wordFile(t *testing.T, paragraphs ...string) string {
	body := ""
	for _, text := range paragraphs {
		body += fmt.Sprintf("<w:p><w:r><w:t>%s</w:t></w:r></w:p>", text)
	}
	const schemas = "http://schemas.openxmlformats.org/"
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types"><Override PartName="/word/document.xml" ` +
			`ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`},
		{"_rels/.rels", `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="r1" ` +
			`Type="` + schemas + `officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`},
		{"word/document.xml", `<w:document xmlns:w="` + schemas + `wordprocessingml/2006/main"><w:body>` + body + `</w:body></w:document>`},
	} {
		file, err := writer.Create(part[0])
		require.NoError(t, err)
		fmt.Fprint(file, part[1])
	}
	require.NoError(t, writer.Close())
	return archive.String()
}

// workbook has one row on each of its sheets.
func workbook(t *testing.T, sheets int) string {
	book := excelize.NewFile()
	for i := 1; i <= sheets; i++ {
		name := fmt.Sprint("Sheet", i)
		_, err := book.NewSheet(name)
		require.NoError(t, err)
		require.NoError(t, book.SetSheetRow(name, "A1", &[]any{"Travel budget", 1000 * i}))
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}

func barChart(t *testing.T, heights ...int) string {
	picture := image.NewRGBA(image.Rect(0, 0, 60*len(heights), 120))
	for i, height := range heights {
		draw.Draw(picture, image.Rect(60*i, 120-height, 60*i+48, 120), image.NewUniform(color.RGBA{R: 70, G: 140, B: 115, A: 255}), image.Point{}, draw.Src)
	}
	var content bytes.Buffer
	require.NoError(t, png.Encode(&content, picture))
	return content.String()
}

// sheetOf is a workbook with one sheet.
func sheetOf(t *testing.T, rows ...[]any) string {
	book := excelize.NewFile()
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}

// pdfFile has a page for each text.
func pdfFile(pages ...string) string {
	var kids, objects strings.Builder
	for i, text := range pages {
		content := "BT /F 12 Tf 14 TL 60 780 Td (" + strings.ReplaceAll(text, "\n", ") Tj T* (") + ") Tj ET"
		fmt.Fprintf(&kids, "%d 0 R ", 10+2*i)
		fmt.Fprintf(&objects, "%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>> endobj\n", 10+2*i, 11+2*i)
		fmt.Fprintf(&objects, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 11+2*i, len(content), content)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj\n"+
		"3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj\n%strailer <</Root 1 0 R>>\n%%%%EOF\n", &kids, len(pages), &objects)
}
