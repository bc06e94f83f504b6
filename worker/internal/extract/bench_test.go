package extract

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/fixture"
	"bothy.example/bothy/worker/internal/ocr"
)

func cpuTime(b *testing.B, who int) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(who, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func discard(b *testing.B, parser *Parser, content []byte) artifact.Artifact {
	result, err := parser.Parse(inMemory(content), io.Discard,
		document.Limits{Bytes: 1 << 30, Time: time.Hour}, ocr.Program{})
	require.NoError(b, err)
	return result
}

// report has 200 pages, each of 35 lines of prose and a table of 15 rows.
func report() []byte {
	var file fixture.PDF
	for page := range 200 {
		var content strings.Builder
		for line := range 50 {
			y := float64(740 - 14*line)
			if line < 35 {
				content.WriteString(fixture.Show(72, y, fmt.Sprintf("Revenue in segment %d rose over quarter %d, as demand for the company's services grew abroad.", page, line)))
				continue
			}
			content.WriteString(fixture.Show(72, y, "Operating expenses"))
			for column := range 4 {
				content.WriteString(fixture.Show(float64(250+70*column), y, fmt.Sprintf("%d,%03d", line, page+column)))
			}
		}
		file.Pages = append(file.Pages, fixture.Page{Content: content.String()})
	}
	return file.Bytes()
}

// BenchmarkPDF reports pages per second of CPU time, which is the rate of one core.
func BenchmarkPDF(b *testing.B) {
	b.Run("generated", func(b *testing.B) {
		path := filepath.Join(b.TempDir(), "report.pdf")
		require.NoError(b, os.WriteFile(path, report(), 0o600))
		benchmarkPDFs(b, []string{path})
	})
	b.Run("shared", func(b *testing.B) {
		paths, err := filepath.Glob(filepath.Join(testenv.SharedDocuments(b), "*.pdf"))
		require.NoError(b, err)
		benchmarkPDFs(b, paths)
	})
}

func benchmarkPDFs(b *testing.B, paths []string) {
	parser := newParser(b)
	pages := 0
	readable := map[string][]byte{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(b, err)
		if result := discard(b, parser, content); result.Status == artifact.Ready {
			pages = pages + result.Metadata.Pages
			readable[path] = content
		}
	}
	measure := func(b *testing.B, who int, read func(path string)) {
		before := cpuTime(b, who)
		for b.Loop() {
			for path := range readable {
				read(path)
			}
		}
		b.ReportMetric(float64(pages*b.N)/(cpuTime(b, who)-before).Seconds(), "pages/s")
	}
	b.Run("bothy", func(b *testing.B) {
		measure(b, syscall.RUSAGE_SELF, func(path string) { discard(b, parser, readable[path]) })
	})
	b.Run("pdftotext", func(b *testing.B) {
		program := testenv.Program(b, "pdftotext", "install poppler-utils")
		measure(b, syscall.RUSAGE_CHILDREN, func(path string) { require.NoError(b, exec.Command(program, "-layout", path, "-").Run()) })
	})
}

func BenchmarkWorkbook(b *testing.B) {
	const rows = 20_000
	var data strings.Builder
	for row := 1; row <= rows; row++ {
		fmt.Fprintf(&data, `<row r="%d"><c r="A%[1]d" t="inlineStr"><is><t>Item %[1]d</t></is></c><c r="B%[1]d" s="1"><v>4%04d</v></c>`+
			`<c r="C%[1]d" s="3"><v>%[1]d.25</v></c><c r="D%[1]d"><v>%[1]d</v></c></row>`, row, row%9999)
	}
	file := fixture.Zip(workbookParts(data.String()))
	parser := newParser(b)
	before := cpuTime(b, syscall.RUSAGE_SELF)
	for b.Loop() {
		require.Equal(b, artifact.Ready, discard(b, parser, file).Status)
	}
	b.ReportMetric(float64(4*rows*b.N)/(cpuTime(b, syscall.RUSAGE_SELF)-before).Seconds(), "cells/s")
}
