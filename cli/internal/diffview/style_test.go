package diffview

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/report"
)

func TestATerminalGetsColoursButNotTheFilesCodes(t *testing.T) {
	file := models.FileDiff{Op: "modify", Path: "f", Patch: "@@ -1 +1 @@\n-a b\r\n+a \x1b\r\n",
		Words: []models.WordRange{{Line: 1, Start: 3, End: 4}, {Line: 2, Start: 3, End: 4}}}
	const heading = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n"

	assert.Equal(t, heading+red+"-a "+reset+red+inverse+"b"+reset+"\n"+green+"+a "+reset+green+inverse+`\u001b`+reset+"\n",
		report.StyledDiff(file, onTerminal(report.Plain(false), true)))
	assert.Equal(t, heading+"-a [-b-]\n+a {+\\u001b+}\n", report.StyledDiff(file, onTerminal(report.Plain(true), false)))
	assert.Equal(t, "--- a/f\n+++ b/f\n"+file.Patch, report.Unified(file, false))
}
