package pdf

import (
	"cmp"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"bothy.example/bothy/worker/internal/document"
)

// openForm has PDFium join widgets to their fields, from which they inherit names and values.
func (r *reader) openForm() (closeForm func()) {
	kind, err := r.pdfium.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: r.document})
	if err != nil || kind.FormType == enums.FPDF_FORMTYPE_NONE {
		return func() {}
	}
	form, err := r.pdfium.FPDFDOC_InitFormFillEnvironment(
		&requests.FPDFDOC_InitFormFillEnvironment{Document: r.document, FormFillInfo: inertCallbacks()})
	if err != nil {
		r.w.Omit("the form cannot be read")
		return func() {}
	}
	r.form = form.FormHandle
	return func() {
		// Ignore the error, since the whole instance is discarded next.
		_, _ = r.pdfium.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: r.form})
	}
}

// inertCallbacks returns no-op versions of the callbacks that PDFium requires of a viewer.
func inertCallbacks() structs.FPDF_FORMFILLINFO {
	return structs.FPDF_FORMFILLINFO{
		FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
		FFI_SetCursor:          func(enums.FXCT) {},
		FFI_SetTimer:           func(int, func(int)) int { return 0 },
		FFI_KillTimer:          func(int) {},
		FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
		FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
		FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
		FFI_ExecuteNamedAction: func(string) {},
	}
}

// writeAnnotations adds what is not part of the page's own text: form values, comments, typed boxes,
// and the targets of links that its lines do not show.
func (r *reader) writeAnnotations(page requests.Page, number int, lines []string) error {
	count, err := r.pdfium.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil {
		return err
	}
	written := map[string]bool{} // Each radio button of a group reports the group's value.
	var targets []string
	for index := range count.Count {
		opened, err := r.pdfium.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: index})
		if err != nil {
			continue // The list may hold nulls.
		}
		annotation := opened.Annotation
		kind, err := r.pdfium.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: annotation})
		if err != nil {
			return err
		}
		switch kind.Subtype {
		case enums.FPDF_ANNOT_SUBTYPE_POPUP:
		case enums.FPDF_ANNOT_SUBTYPE_LINK:
			targets = append(targets, r.linkTarget(annotation))
		case enums.FPDF_ANNOT_SUBTYPE_FILEATTACHMENT:
			r.pins = append(r.pins, pin{page: number, annotation: index})
			r.w.Note(document.CommentLabel(r.entry(annotation, "T")), r.entry(annotation, "Contents"))
		case enums.FPDF_ANNOT_SUBTYPE_WIDGET:
			if field := r.field(annotation); !written[field] {
				written[field] = true
				r.w.Note("field", field)
			}
		case enums.FPDF_ANNOT_SUBTYPE_FREETEXT:
			r.w.Note("text box", r.entry(annotation, "Contents"))
		default:
			r.w.Note(document.CommentLabel(r.entry(annotation, "T")), r.entry(annotation, "Contents"))
		}
		if _, err := r.pdfium.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: annotation}); err != nil {
			return err
		}
	}
	r.w.Links(targets, strings.Join(lines, " "))
	return nil
}

// field returns "name: value", or nothing for a field that is not filled in.
func (r *reader) field(widget references.FPDF_ANNOTATION) string {
	name := cmp.Or(r.entry(widget, "TU"), r.entry(widget, "T"))
	value := r.entry(widget, "V")
	if r.form != "" {
		name = cmp.Or(r.fieldName(widget), name)
		value = cmp.Or(r.fieldValue(widget), value)
	}
	if strings.TrimSpace(value) == "" || value == "Off" && r.entry(widget, "AS") != "" {
		return ""
	}
	return strings.TrimRight(name, ": ") + ": " + value
}

// fieldName returns a field's name. It prefers the alternate name, which is meant for people.
func (r *reader) fieldName(widget references.FPDF_ANNOTATION) string {
	described, err := r.pdfium.FPDFAnnot_GetFormFieldAlternateName(
		&requests.FPDFAnnot_GetFormFieldAlternateName{FormHandle: r.form, Annotation: widget})
	if err == nil && described.FormFieldAlternateName != "" {
		return described.FormFieldAlternateName
	}
	named, err := r.pdfium.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: r.form, Annotation: widget})
	if err != nil {
		return ""
	}
	return named.FormFieldName
}

func (r *reader) fieldValue(widget references.FPDF_ANNOTATION) string {
	kind, err := r.pdfium.FPDFAnnot_GetFormFieldType(&requests.FPDFAnnot_GetFormFieldType{FormHandle: r.form, Annotation: widget})
	if err != nil {
		return ""
	}
	switch kind.FormFieldType {
	case enums.FPDF_FORMFIELD_TYPE_CHECKBOX, enums.FPDF_FORMFIELD_TYPE_RADIOBUTTON:
		if r.entry(widget, "AS") == "" {
			return "" // PDFium reports a box that has no state as ticked.
		}
	case enums.FPDF_FORMFIELD_TYPE_COMBOBOX, enums.FPDF_FORMFIELD_TYPE_LISTBOX:
		if labels := r.chosenLabels(widget); labels != "" {
			return labels
		}
	}
	value, err := r.pdfium.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: r.form, Annotation: widget})
	if err != nil {
		return ""
	}
	return value.FormFieldValue
}

// chosenLabels returns the labels of a list's selected options, since the field's value may be only
// a code.
func (r *reader) chosenLabels(widget references.FPDF_ANNOTATION) string {
	count, err := r.pdfium.FPDFAnnot_GetOptionCount(&requests.FPDFAnnot_GetOptionCount{FormHandle: r.form, Annotation: widget})
	if err != nil {
		return ""
	}
	var labels []string
	for index := range count.OptionCount {
		option, err := r.pdfium.FPDFAnnot_IsOptionSelected(
			&requests.FPDFAnnot_IsOptionSelected{FormHandle: r.form, Annotation: widget, Index: index})
		if err != nil || !option.IsOptionSelected {
			continue
		}
		if label, err := r.pdfium.FPDFAnnot_GetOptionLabel(
			&requests.FPDFAnnot_GetOptionLabel{FormHandle: r.form, Annotation: widget, Index: index}); err == nil {
			labels = append(labels, label.OptionLabel)
		}
	}
	return strings.Join(labels, ", ")
}

func (r *reader) entry(annotation references.FPDF_ANNOTATION, key string) string {
	text, err := r.pdfium.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: key})
	if err != nil {
		return ""
	}
	return text.Value
}
