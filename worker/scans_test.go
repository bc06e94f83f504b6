package worker

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/fixture"
)

// installSlowTesseract puts a stand-in on the PATH, which reads every page as one word once finish is called.
// Its first run is killed.
func installSlowTesseract(t *testing.T) (finish func()) {
	dir := t.TempDir()
	script := fmt.Sprintf(`#!/bin/sh
[ "$1" = --list-langs ] && exec echo eng
[ -e '%[1]s/killed' ] || { : > '%[1]s/killed'; kill -9 $$; }
until [ -e '%[1]s/finish' ]; do /bin/sleep 0.02; done
echo "<span title='bbox 0 0 90 20; x_size 20'><span class='ocrx_word' title='bbox 0 0 90 20; x_wconf 95'>Scanned</span></span>"
`, dir)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "tesseract"), []byte(script), 0o700))
	t.Setenv("PATH", dir)
	return func() { require.NoError(t, os.WriteFile(filepath.Join(dir, "finish"), nil, 0o600)) }
}

func stripes() image.Image {
	page := image.NewGray(image.Rect(0, 0, 600, 800))
	for i := range page.Pix {
		page.Pix[i] = byte(i / 10 % 2 * 255)
	}
	return page
}

func TestOCRNeverDelaysParsingAndSurvivesARestart(t *testing.T) {
	finish := installSlowTesseract(t)
	c := newCell(t, "child").start()
	scan, mixed := c.add(fixture.ScanPDF("", stripes())), c.add(fixture.ScanPDF(fixture.Show(72, 40, "Typed"), stripes()))
	c.announce("acme", scan, mixed)
	assert.Equal(t, artifact.Ready, c.outcome(c.submit("acme", "<p>Later")).Status)

	assert.Equal(t, artifact.Pending, c.get(scan).Status)
	assert.Equal(t, "OCR is reading 1 scanned page or image", c.get(mixed).FullReason())
	assert.Equal(t, "--- page 1 ---\nTyped\n[scan: not read by OCR]\n", c.text(mixed))

	c.stop()
	finish()
	c.announce("acme", scan, mixed) // A read does this. The old events would return too, once their claims lapse.
	c.start().until("the scans are read", func() bool { return !c.get(scan).Unfinished() && !c.get(mixed).Unfinished() })
	assert.Regexp(t, `^--- page 1 ---\n\[OCR.*\nScanned\n$`, c.text(scan))
	assert.Regexp(t, `^--- page 1 ---\nTyped\n\[OCR.*\nScanned\n$`, c.text(mixed))
	assert.Empty(t, c.get(mixed).FullReason())
}

func TestAMissingLanguageIsNamed(t *testing.T) {
	installSlowTesseract(t)
	c := newCell(t, "child")
	c.config.OCRLanguages = "eng+chi_sim"
	scan := c.add(fixture.ScanPDF("", stripes()))
	c.start().announce("acme", scan)
	assert.Equal(t, artifact.NoText, c.outcome(scan).Status)
	assert.Contains(t, c.get(scan).FullReason(), "tesseract-ocr-chi-sim")
}
