package extract

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ocr"
	"bothy.example/bothy/worker/internal/picture"
)

const (
	// An image with a side below this is an icon or a spacer, and holds no text.
	minScanSide = 16
	// maxAspect bounds the height of a rendered page, as a multiple of the width that was asked for.
	maxAspect = 3
)

// errNoImage is worded to follow a file's name.
var errNoImage = errors.New("only PDFs and images can be shown as pictures")

// readPicture describes an image, and hands each of its pages to OCR.
func (r *parseState) readPicture(file *io.SectionReader, head []byte) (artifact.Metadata, error) {
	metadata, err := picture.Describe(file, head)
	if err != nil || min(metadata.Width, metadata.Height) < minScanSide || !picture.CanDecode(metadata.Format) {
		return metadata, err
	}
	pages := picture.Pages(file, metadata.Format)
	if len(pages) > 1 {
		metadata.Pages = len(pages)
	}
	for i := 0; i < len(pages) && err == nil && !r.w.Full(); i++ {
		if len(pages) > 1 {
			r.w.Page(i + 1)
		}
		err = r.scans.Write(r.w, func() (*image.Gray, error) {
			drawn, err := drawPicture(pages[i], metadata.Format, ocr.Size)
			if err != nil {
				return nil, err
			}
			return picture.Gray(drawn), nil
		})
	}
	return metadata, err
}

func drawPicture(page *io.SectionReader, format string, fit func(width, height float64) image.Point) (*image.RGBA, error) {
	decoded, err := picture.Decode(page, format)
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(image.Rectangle{Max: fit(float64(decoded.Size().X), float64(decoded.Size().Y))})
	decoded.DrawOn(canvas)
	return canvas, nil
}

// Render writes a page of a PDF or an image as a PNG. Pages count from 1. An error that is
// not document.ErrMachine says, for a person, why this file has no such picture.
func (p *Parser) Render(file *io.SectionReader, page, width int, out io.Writer) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errPanic, cause)
		}
	}()
	drawn, err := p.draw(file, page, func(pageWidth, pageHeight float64) image.Point {
		scale := min(float64(width)/pageWidth, maxAspect*float64(width)/pageHeight)
		return image.Pt(max(int(pageWidth*scale+0.5), 1), max(int(pageHeight*scale+0.5), 1))
	})
	if errors.Is(err, document.ErrMachine) {
		return err
	} else if err != nil {
		return errors.New(firstLine(err))
	}
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(out, drawn); err != nil {
		return fmt.Errorf("%w: %w", document.ErrMachine, err)
	}
	return nil
}

func (p *Parser) draw(file *io.SectionReader, page int, fit func(width, height float64) image.Point) (*image.RGBA, error) {
	head, err := readStart(file, HeadBytes)
	if err != nil {
		return nil, err
	}
	switch sniff(head) {
	case pdfFamily:
		return p.pdf.Render(file, page, fit)
	case pictureFamily:
		metadata, err := picture.Describe(file, head)
		if err != nil {
			return nil, err
		}
		pages := picture.Pages(file, metadata.Format)
		if page > len(pages) {
			return nil, document.NoSuchPage(len(pages))
		}
		return drawPicture(pages[page-1], metadata.Format, fit)
	}
	return nil, errNoImage
}

// CheckRenderable says, from a file's first HeadBytes, why Render would refuse it. It spares fetching the rest.
func CheckRenderable(head []byte) error {
	if kind := sniff(head); kind != pdfFamily && kind != pictureFamily {
		return errNoImage
	}
	return nil
}
