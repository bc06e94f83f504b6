package journeys_test

import (
	"fmt"
	"image/png"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// report has a page of text. PDFium rebuilds the table of objects that it lacks.
const report = `%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 400 100] /Contents 4 0 R
/Resources << /Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >> endobj
4 0 obj << /Length 69 >> stream
BT /F1 14 Tf 20 50 Td (The lease of the boathouse ends in May.) Tj ET
endstream endobj
trailer << /Root 1 0 R >>
%%EOF
`

func TestScansAreReadOnceTesseractIsInstalled(t *testing.T) {
	t.Parallel()
	tesseract := testenv.Program(t, "tesseract", "install the package tesseract-ocr")
	testenv.Program(t, "rg", "install the package ripgrep")
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	programs := t.TempDir()
	require.NoError(t, os.Symlink(git, filepath.Join(programs, "git")))
	server := harness.Start(t, harness.Options{OCR: true, Env: []string{"PATH=" + programs}})
	admin := server.Admin()
	admin.CreateProject("acme")
	manifest := func(path string) models.ManifestItem {
		return harness.Decode[models.ManifestPage](admin.Do("GET", "/repos/acme/files/manifest?wait=60&path="+path, nil).Want(http.StatusOK)).Items[0]
	}

	writer := harness.NewSandbox(t, admin)
	writer.Run("bothy", "checkout", "acme", ".")
	writer.Write("report.pdf", report)
	writer.Write("empty.pdf", "")
	writer.Run("bothy", "submit", "-m", "Add a report")
	assert.Equal(t, models.ManifestItemStatusFailed, manifest("empty.pdf").Status)

	picture := writer.Run("bothy", "cat", "report.pdf", "--pages", "1", "--image", "--width", "1000")
	size, err := png.DecodeConfig(strings.NewReader(picture))
	require.NoError(t, err)
	assert.Equal(t, "1000×250", fmt.Sprint(size.Width, "×", size.Height))
	_, err = writer.Try("bothy", "cat", "report.pdf", "--pages", "2", "--image")
	assert.ErrorContains(t, err, "its last page is 1")

	writer.Write("photo.png", picture)
	writer.Run("bothy", "submit", "-m", "Add a photo of it")
	reader := harness.NewSandbox(t, admin)
	assert.Contains(t, reader.Run("bothy", "checkout", "acme", ".", "--wait-parsed"), "1 with scans or images that the server has no OCR for")
	assert.Equal(t, models.ManifestItemStatusNoText, manifest("photo.png").Status)
	assert.Contains(t, manifest("photo.png").Reason, "install tesseract")

	require.NoError(t, os.Symlink(tesseract, filepath.Join(programs, "tesseract")))
	assert.Contains(t, reader.Run("bothy", "sync", "--wait-parsed"), "2 documents ready")
	assert.Contains(t, reader.Run("rg", "-l", "lease of the boathouse"), "_parsed/photo.png.txt")
	assert.Contains(t, reader.Run("bothy", "search", "lease of the boathouse"), "photo.png:")
	assert.Equal(t, "done", manifest("photo.png").OCR)
}
