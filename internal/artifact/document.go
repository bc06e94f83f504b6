package artifact

import (
	"path"
	"strings"
)

// File holds the facts about a file that decide whether it is a document.
type File struct {
	Path string
	// InLFS says that Git holds only a pointer to the content.
	InLFS   bool
	Symlink bool
	// Empty says that the file has no bytes.
	Empty bool
}

// IsDocument reports whether workers parse a file, and so whether the manifest lists it. Every
// file in LFS is a document, whatever its name. For other files the extension decides, in any letter case.
// An empty page or mail is only an empty text, but an empty PDF is a failed upload, which the manifest must show.
func IsDocument(file File) bool {
	format := formatOf(file.Path)
	return file.InLFS || !file.Symlink && (format == binaryFormat || format != notDocument && !file.Empty)
}

// IsSource reports whether a document is source text that people write by hand, such as HTML.
// Such a file is compared by its own bytes, since a change to its markup would not show in its parsed text.
func IsSource(file File) bool { return !file.InLFS && formatOf(file.Path) == sourceFormat }

// IsBinaryFormat reports whether a path names a document format whose bytes are not text, such as PDF.
func IsBinaryFormat(filePath string) bool { return formatOf(filePath) == binaryFormat }

// format says what the bytes of a document look like.
type format int

const (
	notDocument format = iota
	// sourceFormat is text that people write by hand.
	sourceFormat
	// encodedFormat is text that programs write, such as mail and RTF.
	encodedFormat
	binaryFormat
)

func formatOf(filePath string) format {
	switch strings.ToLower(path.Ext(filePath)) {
	case ".html", ".htm", ".xhtml":
		return sourceFormat
	case ".eml", ".mbox", ".mht", ".mhtml", ".rtf":
		return encodedFormat
	case ".pdf", ".epub", ".msg",
		".docx", ".docm", ".dotx", ".dotm", ".doc",
		".xlsx", ".xlsm", ".xltx", ".xltm", ".xls", ".xlt",
		".pptx", ".pptm", ".potx", ".potm", ".ppsx", ".ppsm", ".ppt", ".pps",
		".odt", ".ott", ".ods", ".ots", ".odp", ".otp", ".odg", ".otg",
		".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff":
		return binaryFormat
	}
	return notDocument
}
