package docx

import (
	"slices"

	"bothy.example/bothy/worker/internal/markup"
)

// field is a field that has begun and not ended.
type field struct {
	code []byte
	// inResult is set once the code, which is not displayed, has ended.
	inResult bool
}

func (r *reader) inFieldCode() bool {
	return slices.ContainsFunc(r.fields, func(f field) bool { return !f.inResult })
}

func (r *reader) fieldCode(code string) {
	if last := len(r.fields) - 1; last >= 0 {
		r.fields[last].code = append(r.fields[last].code, code...)
	}
}

func (r *reader) fieldMark(mark markup.Element) {
	last := len(r.fields) - 1
	switch kind := mark.Attr("fldCharType"); {
	case kind == "begin" && last < markup.MaxDepth:
		r.text(formValue(mark))
		r.fields = append(r.fields, field{})
	case kind == "separate" && last >= 0:
		r.fields[last].inResult = true
		r.w.Field(string(r.fields[last].code))
	case kind == "end" && last >= 0:
		ended := r.fields[last]
		r.fields = r.fields[:last]
		if !ended.inResult {
			r.symbol(r.w.Field(string(ended.code)))
		}
	}
}

// formValue returns what a check box or drop-down field shows, which Word does not store as text.
func formValue(mark markup.Element) string {
	for control := range mark.Find("checkBox", "ddList") {
		var entries []string
		settings := map[string]int{}
		for setting := range control.Children() {
			switch {
			case setting.Name == "listEntry":
				entries = append(entries, setting.Attr("val"))
			case setting.Bool("val", true):
				settings[setting.Name] = setting.Int("val", 1)
			default:
				settings[setting.Name] = 0
			}
		}
		chosenBy := "result"
		if control.Name == "checkBox" {
			entries = []string{"☐", "☒"}
			chosenBy = "checked"
		}
		chosen, ok := settings[chosenBy]
		if !ok {
			chosen = settings["default"]
		}
		if 0 <= chosen && chosen < len(entries) {
			return entries[chosen]
		}
	}
	return ""
}
