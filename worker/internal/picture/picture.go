// Package picture reads images: their format and dimensions, and their pixels for OCR and for showing.
package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"bothy.example/bothy/internal/artifact"
)

// Describe returns an image's format and, if it can find them, its dimensions. Head is the file's
// first bytes.
func Describe(file *io.SectionReader, head []byte) (artifact.Metadata, error) {
	format := strings.TrimPrefix(mimetype.Detect(head).Extension(), ".")
	var size image.Config
	var err error
	if c, ok := codecOf(format); ok {
		size, err = c.measure(io.NewSectionReader(file, 0, file.Size()))
	} else if format == "heic" || format == "heif" || format == "avif" {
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
