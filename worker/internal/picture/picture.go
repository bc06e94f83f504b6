// Package picture reads the format and dimensions of images, without decoding their pixels.
package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"

	"bothy.example/bothy/internal/artifact"
)

// Describe returns an image's format and, if it can find them, its dimensions. Head is the file's
// first bytes.
func Describe(file *io.SectionReader, head []byte) (artifact.Metadata, error) {
	format := strings.TrimPrefix(mimetype.Detect(head).Extension(), ".")
	var size image.Config
	var err error
	switch format {
	case "png", "apng":
		size, err = png.DecodeConfig(file)
	case "jpg":
		size, err = jpeg.DecodeConfig(file)
	case "gif":
		size, err = gif.DecodeConfig(file)
	case "bmp":
		size, err = bmp.DecodeConfig(file)
	case "tiff":
		size, err = tiff.DecodeConfig(file)
	case "webp":
		size, err = webp.DecodeConfig(file)
	case "heic", "heif", "avif":
		size = largestExtent(head)
	}
	metadata := artifact.Metadata{Format: format, Width: size.Width, Height: size.Height}
	// Ignore other errors, which mostly come from valid files in a variant that the decoder does
	// not know.
	if err == io.EOF || err == io.ErrUnexpectedEOF { //nolint:errorlint // The decoders do not wrap these.
		return metadata, fmt.Errorf("the image is cut off: %w", err)
	}
	return metadata, nil
}

// largestExtent reads the "ispe" boxes of a HEIF file, which has one for the picture and smaller ones for its tiles.
func largestExtent(head []byte) (size image.Config) {
	for _, box := range bytes.Split(head, []byte("\x00\x00\x00\x14ispe\x00\x00\x00\x00"))[1:] {
		if len(box) >= 8 && int(binary.BigEndian.Uint32(box)) > size.Width {
			size.Width = int(binary.BigEndian.Uint32(box))
			size.Height = int(binary.BigEndian.Uint32(box[4:]))
		}
	}
	return size
}
