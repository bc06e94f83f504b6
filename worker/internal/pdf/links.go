package pdf

import (
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// linkTarget returns the address that a link opens, or nothing for a link within the document.
func (r *reader) linkTarget(annotation references.FPDF_ANNOTATION) string {
	link, err := r.pdfium.FPDFAnnot_GetLink(&requests.FPDFAnnot_GetLink{Annotation: annotation})
	if err != nil {
		return ""
	}
	action, err := r.pdfium.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: link.Link})
	if err != nil || action.Action == nil {
		return ""
	}
	if uri, err := r.pdfium.FPDFAction_GetURIPath(
		&requests.FPDFAction_GetURIPath{Document: r.document, Action: *action.Action}); err == nil && uri.URIPath != nil {
		return *uri.URIPath
	}
	if file, err := r.pdfium.FPDFAction_GetFilePath(&requests.FPDFAction_GetFilePath{Action: *action.Action}); err == nil && file.FilePath != nil {
		return *file.FilePath
	}
	return ""
}

// writeLinks notes each target once, unless it is a word of the page.
func (r *reader) writeLinks(targets, lines []string) {
	var shown map[string]bool
	for _, target := range targets {
		scheme, _, _ := strings.Cut(strings.ToLower(target), ":")
		if target == "" || scheme == "javascript" || scheme == "data" {
			continue
		}
		if shown == nil {
			shown = map[string]bool{}
			for word := range strings.FieldsSeq(strings.Join(lines, " ")) {
				shown[bareAddress(word)] = true
			}
		}
		if address := bareAddress(target); !shown[address] {
			shown[address] = true
			r.w.Note("link", strings.ToValidUTF8(target, "\ufffd"))
		}
	}
}

// bareAddress removes the punctuation around an address, and the schemes that people leave out.
func bareAddress(address string) string {
	address = strings.TrimFunc(address, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, scheme := range []string{"https://", "http://", "mailto:"} {
		address = strings.TrimPrefix(address, scheme)
	}
	return address
}
