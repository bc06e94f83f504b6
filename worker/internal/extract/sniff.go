package extract

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/msg"
)

// HeadBytes is how much of a file decides whether it is parsed.
const HeadBytes = 16 << 10

// family is the group of formats that a file's first bytes identify. The file's name is not used,
// since one artifact serves every file with the same bytes.
type family string

const (
	unknown        family = ""
	pdfFamily      family = "pdf"
	zipFamily      family = "zip"
	oleFamily      family = "ole"
	rtfFamily      family = "rtf"
	htmlFamily     family = "html"
	mailFamily     family = "eml"
	pictureFamily  family = "image"
	tnefFamily     family = "tnef"
	xmlSheetFamily family = "spreadsheetml"
	textFamily     family = artifact.PlainText
)

const zipSignature = "PK\x03\x04"

var (
	// A PDF may follow up to a kilobyte of junk, such as a web server's headers.
	latePDF   = regexp.MustCompile(`%PDF-\d\.\d\s[\s\S]*?\d+ \d+ obj`)
	htmlStart = regexp.MustCompile(`(?i)^(?:\s|<\?[^>]*>|<!--[\s\S]*?-->)*<(?:!doctype\s+html|html|head|body|title|meta|link|base|style|script|div|p|h[1-6]|table|ul|ol|dl|a|b|i|br|hr|img|span|font|center|pre|section|article|main|header|nav|form|blockquote|strong|em|figure)[\s>/]`)
	// htmlContent tells a page from XML data whose root happens to be a table or an article.
	htmlContent   = regexp.MustCompile(`(?i)<(?:!doctype\s+html|html|body|div|p|td)[\s>/]`)
	xmlSheetStart = regexp.MustCompile(`^(?:\s|<\?[^>]*>|<!--[\s\S]*?-->)*<(?:\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet`)
	mailHeader    = regexp.MustCompile(`^([!-9;-~]+):`)
)

// Decline reports, from a file's first HeadBytes, whether no reader handles it. If so, it returns
// the file's artifact.
func Decline(head []byte) (result artifact.Artifact, declined bool) {
	if len(head) == 0 {
		return artifact.Artifact{Status: artifact.Failed, Reason: "the file is empty: submit a complete copy"}, true
	}
	if sniff(head) != unknown {
		return result, false
	}
	result = artifact.Artifact{Status: artifact.Unsupported, Reason: document.ErrUnsupported.Error()}
	result.Metadata.Format = strings.TrimPrefix(mimetype.Detect(head).Extension(), ".")
	return result, true
}

// Format names the format of a file that is not parsed, as precisely as its first HeadBytes allow.
// Plain text that has no copy gets no name, by which search knows to read the file itself.
func Format(head []byte) string {
	if kind := sniff(head); kind != textFamily {
		return string(kind)
	}
	return ""
}

func sniff(head []byte) family {
	switch {
	case bytes.HasPrefix(head, []byte("%PDF-")):
		return pdfFamily
	case bytes.HasPrefix(head, []byte(zipSignature)):
		return zipFamily
	case bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")):
		return oleFamily
	case bytes.HasPrefix(head, []byte(msg.TNEFSignature)):
		return tnefFamily
	}
	text := decodeBOM(head)
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte(`{\rtf`)):
		return rtfFamily
	case htmlStart.Match(text) && (!bytes.HasPrefix(text, []byte("<?xml")) || htmlContent.Match(text)):
		return htmlFamily
	case xmlSheetStart.Match(text):
		return xmlSheetFamily
	case isMail(text):
		return mailFamily
	}
	switch kind := mimetype.Detect(head); {
	// The NUL rules out SVG, and text that starts with "BM".
	case strings.HasPrefix(kind.String(), "image/") && bytes.Contains(head, []byte{0}):
		return pictureFamily
	case !kind.Is("application/x-tar") && bytes.Contains(head[:min(len(head), 1<<10)], []byte("%PDF-")) && latePDF.Match(head):
		return pdfFamily
	case !textcode.IsBinary(head): // Search uses the same rule to tell text from binary.
		return textFamily
	}
	return unknown
}

// decodeBOM converts content to UTF-8 if it has a byte order mark, and otherwise returns it
// unchanged.
func decodeBOM(content []byte) []byte {
	text, _ := io.ReadAll(textcode.NewReader(bytes.NewReader(content))) // Reading from memory cannot fail.
	return text
}

// isMail reports whether text starts with a block of headers, at least two of which are mail
// headers. That rules out YAML and logs.
func isMail(text []byte) bool {
	known := 0
	first := true
	for line := range bytes.Lines(bytes.TrimLeft(text, "\r\n")) {
		match := mailHeader.FindSubmatch(line)
		switch {
		case match != nil:
			switch strings.ToLower(string(match[1])) {
			case "from", "to", "cc", "subject", "date", "received", "message-id", "mime-version", "return-path", "delivered-to":
				known++
			case "content-type":
				known += bytes.Count(line, []byte("multipart/"))
			}
		case first && bytes.HasPrefix(line, []byte("From ")), !first && (line[0] == ' ' || line[0] == '\t'):
		default:
			return known >= 2
		}
		first = false
	}
	return known >= 2
}
