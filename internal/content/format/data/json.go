package data

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"bothy.example/bothy/internal/content"
)

// JSON reads a file of strict JSON.
func JSON(text string) (*content.Unit, error) {
	r := jsonReader{builder: newBuilder(text), comma: ", "}
	if !json.Valid([]byte(text)) {
		return nil, r.whyInvalid()
	}
	r.skipSpace()
	value, err := r.value(slot{start: r.at, depth: 1})
	if err != nil {
		return nil, err
	}
	return r.document("", "", value)
}

// jsonReader reads text that is known to be valid JSON.
type jsonReader struct {
	builder
	// comma separates values on one line, in the style of the last colon.
	comma string
	// line is the line end and indentation that started the current line, and step is one level of indentation.
	line, step string
}

func (r *jsonReader) whyInvalid() error {
	err := json.Unmarshal([]byte(r.text), new(json.RawMessage))
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) {
		if strings.Contains(syntax.Error(), "exceeded max depth") {
			return content.ErrTooComplex
		}
		return r.errorAt(max(int(syntax.Offset)-1, 0), syntax.Error())
	}
	return err
}

// skipSpace returns the start of the new line if it passes a line end.
func (r *jsonReader) skipSpace() string {
	start := r.at
	r.at = r.pastSpace(start)
	line := lastLine(r.text[start:r.at])
	if line != "" {
		r.line = line
		if r.step == "" {
			r.step = strings.TrimLeft(line, "\r\n")
		}
	}
	return line
}

func (r *jsonReader) value(s slot) (part, error) {
	if err := r.admit(s); err != nil {
		return part{}, err
	}
	start := r.at
	switch r.peek() {
	case '{':
		return r.collection(s, content.Map, "}")
	case '[':
		return r.collection(s, content.Array, "]")
	case '"':
		decoded, exact := r.quoted()
		if !exact {
			return r.leaf(s, scalar{value: "?" + decoded}), nil
		}
		return r.leaf(s, stringScalar(decoded)), nil
	case 't', 'f', 'n':
		r.at = r.until(start, ",]} \t\r\n")
		return r.leaf(s, scalar{value: r.text[start:r.at]}), nil
	default:
		r.at = r.until(start, ",]} \t\r\n")
		return r.leaf(s, numberScalar(r.text[start:r.at])), nil
	}
}

// quoted reads a string. If decoding it may lose something, such as half of a surrogate pair, it returns the string as written.
func (r *jsonReader) quoted() (decoded string, exact bool) {
	start := r.at
	r.at = r.pastQuoted(start)
	written := r.text[start:r.at]
	if !strings.Contains(written, `\`) {
		return written[1 : len(written)-1], true
	}
	err := json.Unmarshal([]byte(written), &decoded)
	if err != nil || strings.ContainsRune(decoded, utf8.RuneError) {
		return written, false
	}
	return decoded, true
}

func (r *jsonReader) collection(s slot, kind content.Kind, closer string) (part, error) {
	r.at++
	line := r.skipSpace()
	var children []part
	for !r.take(closer) {
		child := slot{start: r.at, depth: s.depth + 1}
		if kind == content.Map {
			child.key = r.key()
		}
		value, err := r.value(child)
		if err != nil {
			return part{}, err
		}
		children = append(children, value)
		r.skipSpace()
		r.take(",")
		r.skipSpace()
	}
	return r.container(s, content.Unit{Kind: kind, Joint: r.joint(line, children)}, children)
}

// key reads a member's key and colon.
func (r *jsonReader) key() string {
	decoded, exact := r.quoted()
	r.skipSpace()
	r.take(":")
	r.comma = ","
	if isSpace(r.peek()) {
		r.comma = ", "
	}
	r.skipSpace()
	if !exact {
		return decoded + "?"
	}
	return memberKey(decoded)
}

// joint is given the start of the first child's line, if that child starts a line.
func (r *jsonReader) joint(line string, children []part) string {
	switch {
	case len(children) > 1:
		return r.text[children[0].End():children[1].Start]
	case len(children) == 0 && r.step != "":
		return "," + r.line + r.step
	case line != "":
		return "," + line
	default:
		return r.comma
	}
}
