package extract

import (
	"io"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
)

func (p *Parser) read(file *io.SectionReader, w *document.Writer, _ int) (artifact.Metadata, error) {
	head := make([]byte, min(file.Size(), HeadBytes))
	if _, err := file.ReadAt(head, 0); err != nil {
		return artifact.Metadata{}, err
	}
	if sniff(head) == pdfFamily {
		return p.pdf.Extract(file, w)
	}
	return artifact.Metadata{}, document.ErrUnsupported
}
