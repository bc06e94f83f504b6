package pdf

import (
	"bytes"
	"errors"
	"image"
	"io"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"

	"bothy.example/bothy/worker/internal/document"
)

// Fit chooses the pixels for a page of this size in points.
type Fit func(width, height float64) image.Point

// Render draws a page as a viewer shows it, with its comments and form values. Pages count from 1.
func (e *Engine) Render(file *io.SectionReader, number int, fit Fit) (*image.RGBA, error) {
	instance, err := e.instance()
	if err != nil {
		return nil, err
	}
	defer instance.Close()
	r := &reader{pdfium: instance, exhausted: &e.exhausted, w: document.NewWriter(io.Discard, document.Limits{})}
	if err := r.open(file); err != nil {
		return nil, err
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: r.document})
	if err != nil {
		return nil, err
	}
	if number > count.PageCount {
		return nil, document.NoSuchPage(count.PageCount)
	}
	defer r.openForm()()
	loaded, err := instance.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: r.document, Index: number - 1})
	if err != nil {
		return nil, errors.New("the page is damaged")
	}
	page := requests.Page{ByReference: &loaded.Page}
	if r.form != "" {
		// This makes PDFium draw the values of fields that were saved without a drawing.
		if _, err := instance.FORM_OnAfterLoadPage(&requests.FORM_OnAfterLoadPage{Page: page, FormHandle: r.form}); err != nil {
			return nil, err
		}
	}
	return r.draw(page, fit, true)
}

func (r *reader) size(page requests.Page) (width, height float64, err error) {
	size, err := r.pdfium.GetPageSize(&requests.GetPageSize{Page: page})
	if err != nil {
		return 0, 0, err
	}
	return max(size.Width, 1), max(size.Height, 1), nil
}

func (r *reader) draw(page requests.Page, fit Fit, withAnnotations bool) (*image.RGBA, error) {
	width, height, err := r.size(page)
	if err != nil {
		return nil, err
	}
	size := fit(width, height)
	created, err := r.pdfium.FPDFBitmap_Create(&requests.FPDFBitmap_Create{Width: size.X, Height: size.Y, Alpha: 1})
	if err != nil {
		return nil, err
	}
	bitmap := created.Bitmap
	defer r.pdfium.FPDFBitmap_Destroy(&requests.FPDFBitmap_Destroy{Bitmap: bitmap}) //nolint:errcheck // It only frees memory.

	const white = 0xffffffff
	flags := enums.FPDF_RENDER_FLAG_REVERSE_BYTE_ORDER | enums.FPDF_RENDER_FLAG_RENDER_LIMITEDIMAGECACHE
	if withAnnotations {
		flags |= enums.FPDF_RENDER_FLAG_ANNOT
	}
	_, err = r.pdfium.FPDFBitmap_FillRect(&requests.FPDFBitmap_FillRect{Bitmap: bitmap, Width: size.X, Height: size.Y, Color: white})
	if err == nil {
		_, err = r.pdfium.FPDF_RenderPageBitmap(&requests.FPDF_RenderPageBitmap{Bitmap: bitmap, Page: page, SizeX: size.X, SizeY: size.Y, Flags: flags})
	}
	if err == nil && withAnnotations && r.form != "" {
		_, err = r.pdfium.FPDF_FFLDraw(&requests.FPDF_FFLDraw{FormHandle: r.form, Bitmap: bitmap, Page: page, SizeX: size.X, SizeY: size.Y, Flags: flags})
	}
	if err != nil {
		return nil, err
	}
	pixels, err := r.pdfium.FPDFBitmap_GetBuffer(&requests.FPDFBitmap_GetBuffer{Bitmap: bitmap})
	if err != nil {
		return nil, err
	}
	// PDFium leaves out an image that it has no memory for, and reports nothing.
	if *r.exhausted {
		return nil, errors.New("the page needs more memory than the PDF engine has")
	}
	return &image.RGBA{Pix: bytes.Clone(pixels.Buffer), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}, nil
}
