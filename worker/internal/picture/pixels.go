package picture

import (
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// maxPixels keeps a decoded image within a parser's memory, even at 8 bytes a pixel.
const maxPixels = 80_000_000

type codec struct {
	measure func(io.Reader) (image.Config, error)
	decode  func(io.Reader) (image.Image, error)
}

func codecOf(format string) (found codec, ok bool) {
	found, ok = map[string]codec{
		"png": {png.DecodeConfig, png.Decode}, "apng": {png.DecodeConfig, png.Decode}, "jpg": {jpeg.DecodeConfig, jpeg.Decode},
		"gif": {gif.DecodeConfig, gif.Decode}, "bmp": {bmp.DecodeConfig, bmp.Decode}, "tiff": {tiff.DecodeConfig, tiff.Decode},
		"webp": {webp.DecodeConfig, webp.Decode},
	}[format]
	return found, ok
}

// CanDecode reports whether Decode knows a format that Describe gave.
func CanDecode(format string) bool {
	_, ok := codecOf(format)
	return ok
}

// Picture is a decoded image.
type Picture struct {
	pixels image.Image
	// orientation is EXIF's, from 1 to 8: how the pixels must be turned and mirrored to stand upright.
	orientation int
}

// Decode decodes one of the pages that Pages returned.
func Decode(page *io.SectionReader, format string) (Picture, error) {
	c, ok := codecOf(format)
	if !ok {
		return Picture{}, fmt.Errorf("%s images cannot be decoded: submit a PNG or JPEG copy", format)
	}
	size, err := c.measure(io.NewSectionReader(page, 0, page.Size()))
	if err == nil && (size.Width*size.Height > maxPixels || size.Width*size.Height <= 0) {
		return Picture{}, fmt.Errorf("the image has %d×%d pixels, and the limit is %d million", size.Width, size.Height, maxPixels/1_000_000)
	}
	var pixels image.Image
	if err == nil {
		pixels, err = c.decode(io.NewSectionReader(page, 0, page.Size()))
	}
	if err != nil {
		return Picture{}, fmt.Errorf("the image cannot be decoded: %w", err)
	}
	return Picture{pixels: pixels, orientation: orientationOf(page, format)}, nil
}

// Size is that of the picture standing upright.
func (p Picture) Size() image.Point {
	size := p.pixels.Bounds().Size()
	if p.orientation >= firstSideways {
		return image.Pt(size.Y, size.X)
	}
	return size
}

// DrawOn fills a canvas with the upright picture, on white.
func (p Picture) DrawOn(canvas draw.Image) {
	draw.Draw(canvas, canvas.Bounds(), image.White, image.Point{}, draw.Src)
	from, to := p.pixels.Bounds(), canvas.Bounds().Size()
	width, height := float64(to.X), float64(to.Y)
	// Each row of the matrix takes one axis of the pixels to one axis of the canvas.
	matrix := f64.Aff3{width / float64(from.Dx()), 0, 0, 0, height / float64(from.Dy()), 0}
	if p.orientation >= firstSideways {
		matrix = f64.Aff3{0, width / float64(from.Dy()), 0, height / float64(from.Dx()), 0, 0}
	}
	switch p.orientation {
	case 2, 3, 6, 7:
		matrix[0], matrix[1], matrix[2] = -matrix[0], -matrix[1], width
	}
	switch p.orientation {
	case 3, 4, 7, 8:
		matrix[3], matrix[4], matrix[5] = -matrix[3], -matrix[4], height
	}
	draw.BiLinear.Transform(canvas, matrix, p.pixels, from, draw.Over, nil)
}

// TurnGray returns a page turned clockwise by some quarters of a circle.
func TurnGray(page *image.Gray, quarters int) *image.Gray {
	for range quarters {
		size := page.Rect.Size()
		turned := image.NewGray(image.Rect(0, 0, size.Y, size.X))
		for y := range size.Y {
			for x, shade := range page.Pix[y*page.Stride:][:size.X] {
				turned.Pix[x*turned.Stride+size.Y-1-y] = shade
			}
		}
		page = turned
	}
	return page
}

// Gray returns the shades of an image that has no transparency.
func Gray(colours *image.RGBA) *image.Gray {
	gray := image.NewGray(image.Rectangle{Max: colours.Rect.Size()})
	for y := range gray.Rect.Dy() {
		row := colours.Pix[y*colours.Stride:]
		for x := range gray.Stride {
			gray.Pix[y*gray.Stride+x] = byte((77*int(row[4*x]) + 150*int(row[4*x+1]) + 29*int(row[4*x+2])) >> 8)
		}
	}
	return gray
}
