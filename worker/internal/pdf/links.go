package pdf

import (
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
