package rest

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json/jsontext"

	"bothy.example/bothy/server/internal/problem"
)

const (
	binaryHint    = "Send JSON as UTF-8, not compressed, and other bytes as base64."
	byteOrderMark = "\ufeff"
	// maxValues bounds memory, since a JSON value of two bytes takes dozens of bytes once decoded.
	maxValues = 2_000_000
)

var errTooManyValues = errors.New("too many JSON values")

// decode parses a JSON body as it reads it, and so never holds its text. It returns io.EOF for an empty
// one. It refuses invalid UTF-8 and lone surrogates, which encoding/json would silently replace.
func decode(body io.Reader) (any, error) {
	// The decoder has a buffer of its own. This one is only for looking at the start.
	buffered := bufio.NewReaderSize(body, len(byteOrderMark))
	if start, _ := buffered.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = buffered.Discard(len(start))
	}
	d := decoder{tokens: jsontext.NewDecoder(buffered, jsontext.AllowDuplicateNames(true))}
	value, err := d.value()
	if err != nil {
		return nil, explainDecoding(err)
	}
	_, err = d.tokens.ReadToken()
	if _, malformed := errors.AsType[*jsontext.SyntacticError](err); malformed || err == nil {
		return nil, invalid("the body goes on after its JSON value")
	} else if !errors.Is(err, io.EOF) {
		return nil, explainDecoding(err)
	}
	return value, nil
}

func explainDecoding(err error) error {
	syntax, malformed := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF):
		return io.EOF
	case errors.Is(err, errTooManyValues):
		return problem.New(problem.TooLarge, "the body has more than %s JSON values", humanize.Comma(maxValues)).WithHint("Send less at once.")
	case !malformed:
		return invalid("the body was cut off").WithHint("Send it again.").WithCause(err)
	case strings.Contains(syntax.Err.Error(), "UTF-8"):
		return invalid("the body is not valid UTF-8, at byte %d", syntax.ByteOffset).WithHint(binaryHint)
	}
	return invalid("the body is not JSON, at byte %d: %s", syntax.ByteOffset, clip(syntax.Err.Error())).WithHint(binaryHint)
}

// decoder gives the values that encoding/json does with UseNumber, which are what the validator expects.
type decoder struct {
	tokens *jsontext.Decoder
	values int
	// unquoted is reused, so that each string is allocated once.
	unquoted []byte
}

func (d *decoder) value() (any, error) {
	d.values++
	if d.values > maxValues {
		return nil, errTooManyValues
	}
	if d.tokens.PeekKind() == '"' {
		return d.text()
	}
	token, err := d.tokens.ReadToken()
	switch token.Kind() {
	case '{':
		return d.object()
	case '[':
		return d.array()
	case '0':
		return json.Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	}
	return nil, err
}

func (d *decoder) text() (string, error) {
	quoted, err := d.tokens.ReadValue()
	if err != nil {
		return "", err
	}
	d.unquoted, err = jsontext.AppendUnquote(d.unquoted[:0], quoted)
	return string(d.unquoted), err
}

func (d *decoder) object() (map[string]any, error) {
	members := map[string]any{}
	for d.tokens.PeekKind() == '"' {
		name, err := d.text()
		if err != nil {
			return nil, err
		}
		members[name], err = d.value()
		if err != nil {
			return nil, err
		}
	}
	// Anything but the closing brace is an error here.
	_, err := d.tokens.ReadToken()
	return members, err
}

func (d *decoder) array() ([]any, error) {
	elements := []any{}
	for d.tokens.PeekKind() != ']' {
		element, err := d.value()
		if err != nil {
			return nil, err
		}
		elements = append(elements, element)
	}
	_, err := d.tokens.ReadToken()
	return elements, err
}
