package purge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// formsOf returns a text in both normal forms and with both line ends, each also as JSON, XML and CSV write it.
func formsOf(text string) (forms []string) {
	unix := strings.ReplaceAll(text, "\r\n", "\n")
	for _, lines := range []string{text, unix, strings.ReplaceAll(unix, "\n", "\r\n")} {
		for _, form := range []string{lines, norm.NFC.String(lines), norm.NFD.String(lines)} {
			forms = slices.Concat(forms, []string{form, strings.ReplaceAll(form, `"`, `""`)}, inJSON(form), inXML(form))
		}
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

// inJSON covers the choices of common encoders: escaping HTML's signs, slashes, and all that is not ASCII.
func inJSON(text string) (forms []string) {
	for _, escapesHTML := range []bool{false, true} {
		var quoted bytes.Buffer
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(escapesHTML)
		_ = encoder.Encode(text) // A string always encodes.
		plain := quoted.String()[1 : quoted.Len()-2]
		for _, form := range []string{plain, strings.ReplaceAll(plain, "/", `\/`)} {
			forms = append(forms, form, inASCII(form, `\u%04x`, true), inASCII(form, `\u%04X`, true))
		}
	}
	return forms
}

// inXML covers each way to write quotes, and each way to write a character by its number.
func inXML(text string) (forms []string) {
	plain := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
	quoted := strings.ReplaceAll(plain, `"`, "&quot;")
	spellings := []string{plain, quoted, html.EscapeString(text)}
	for _, apostrophe := range []string{"&apos;", "&#39;", "&#039;", "&#x27;"} {
		spellings = append(spellings, strings.ReplaceAll(quoted, "'", apostrophe))
	}
	for _, form := range spellings {
		forms = append(forms, form, inASCII(form, "&#%d;", false), inASCII(form, "&#x%x;", false), inASCII(form, "&#x%X;", false))
	}
	return forms
}

// inASCII writes each other character by its number or, for byUnits, by those of its UTF-16 units.
func inASCII(text, format string, byUnits bool) string {
	var out strings.Builder
	for _, r := range text {
		high, low := utf16.EncodeRune(r)
		switch {
		case r < utf8.RuneSelf:
			out.WriteRune(r)
		case byUnits && high != utf8.RuneError:
			fmt.Fprintf(&out, format+format, high, low)
		default:
			fmt.Fprintf(&out, format, r)
		}
	}
	return out.String()
}
