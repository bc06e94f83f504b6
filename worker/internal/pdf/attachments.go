package pdf

import (
	"github.com/dustin/go-humanize"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"bothy.example/bothy/worker/internal/document"
)

// maxAttachedBytes bounds the attachments of one PDF. They wait in memory until the engine is free,
// since they may be PDFs themselves.
const maxAttachedBytes = 128 << 20

type attachment struct {
	name    string
	content []byte
	// fault says why the content was not read, if it was not.
	fault string
}

// pin is the place of an annotation that holds a file.
type pin struct{ page, annotation int }

// attachments returns the files of the document, which in a portfolio are all that it has, and
// those that are pinned to its pages.
func (r *reader) attachments() (files []attachment) {
	room := maxAttachedBytes
	add := func(handle references.FPDF_ATTACHMENT, err error) {
		file := attachment{fault: "the attachment is damaged or too large"}
		if err == nil {
			file = r.attachment(handle, room)
		}
		room -= len(file.content)
		files = append(files, file)
	}
	listed, err := r.pdfium.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: r.document})
	if err != nil {
		r.w.Omit("the attachments cannot be listed")
		return nil
	}
	for index := 0; index < listed.AttachmentCount && !r.w.Full(); index++ {
		add(r.listedFile(index))
	}
	for _, at := range r.pins {
		if !r.w.Full() {
			add(r.pinnedFile(at))
		}
	}
	return files
}

func (r *reader) listedFile(index int) (references.FPDF_ATTACHMENT, error) {
	found, err := r.pdfium.FPDFDoc_GetAttachment(&requests.FPDFDoc_GetAttachment{Document: r.document, Index: index})
	if err != nil {
		return "", err
	}
	return found.Attachment, nil
}

func (r *reader) pinnedFile(at pin) (references.FPDF_ATTACHMENT, error) {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: r.document, Index: at.page}}
	opened, err := r.pdfium.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: at.annotation})
	if err != nil {
		return "", err
	}
	found, err := r.pdfium.FPDFAnnot_GetFileAttachment(
		&requests.FPDFAnnot_GetFileAttachment{Document: r.document, Annotation: opened.Annotation})
	if err != nil {
		return "", err
	}
	return found.Attachment, nil
}

func (r *reader) attachment(handle references.FPDF_ATTACHMENT, room int) (file attachment) {
	if named, err := r.pdfium.FPDFAttachment_GetName(&requests.FPDFAttachment_GetName{Attachment: handle}); err == nil {
		file.name = named.Name
	}
	read, err := r.pdfium.FPDFAttachment_GetFile(&requests.FPDFAttachment_GetFile{Attachment: handle})
	switch {
	case err != nil:
		file.fault = "the attachment is damaged or too large"
	case len(read.Contents) > room:
		file.fault = "the attachments are over " + humanize.IBytes(maxAttachedBytes)
	default:
		file.content = read.Contents
	}
	return file
}

func writeAttachments(files []attachment, w *document.Writer, nested document.Nested) {
	for i, file := range files {
		if w.Full() {
			return
		}
		files[i].content = nil // Let each go once it is read.
		w.Line("[attachment] " + file.name)
		if file.fault != "" {
			w.NotRead(file.fault)
		} else if len(file.content) > 0 {
			nested(file.content)
		}
	}
}
