package rest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/getkin/kin-openapi/openapi3"

	"bothy.example/bothy/server/internal/problem"
)

const (
	binaryHint = "Send JSON as UTF-8, and other bytes as base64."
	// maxValues bounds memory, since a JSON value of two bytes takes dozens of bytes once decoded.
	maxValues = 2_000_000
)

// validatedBody lets the generated handlers bind the value without decoding it again.
type validatedBody struct {
	*bytes.Reader
	value any
}

func (b validatedBody) ValidatedValue() any { return b.value }
func (validatedBody) Close() error          { return nil }

// checkBody validates the body as JSON whatever its Content-Type, since curl -d labels it as a
// form.
func (op operation) checkBody(r *http.Request, maxBody int64) error {
	data, err := readBody(r, maxBody)
	if err != nil {
		return err
	}
	if len(data) == 0 && !op.bodyRequired {
		return nil
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	value, err := decode(data)
	if err != nil {
		return err
	}
	if err := op.body.VisitJSON(value, openapi3.VisitAsRequest(), openapi3.WithStringFormatValidator("byte", openapi3.NewCallbackValidator(checkBase64))); err != nil {
		return bodyFault(err)
	}
	r.Header.Set("Content-Type", "application/json")
	r.Body = validatedBody{bytes.NewReader(data), value}
	return nil
}

// checkBase64 replaces the library's regular expression, which takes seconds over a large file.
func checkBase64(text string) error {
	_, err := io.Copy(io.Discard, base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	return err
}

func readBody(r *http.Request, maxBody int64) ([]byte, error) {
	if r.ContentLength <= maxBody {
		data, err := io.ReadAll(io.LimitReader(r.Body, maxBody+1))
		if err != nil {
			return nil, invalid("the body was cut off").WithHint("Send it again.").WithCause(err)
		}
		if int64(len(data)) <= maxBody {
			return data, nil
		}
	}
	return nil, problem.New(problem.TooLarge, "the request is larger than %s", humanize.IBytes(uint64(maxBody))).
		WithHint("Send less at once, and large files through LFS or PUT /file.")
}

// decode parses a JSON body. It refuses invalid UTF-8 and lone surrogates, which encoding/json
// would silently replace.
func decode(data []byte) (any, error) {
	if !utf8.Valid(data) {
		return nil, invalid("the body is not valid UTF-8").WithHint(binaryHint)
	}
	if len(data) > maxValues && countValues(data) > maxValues {
		return nil, problem.New(problem.TooLarge, "the body has more than %s JSON values", humanize.Comma(maxValues)).WithHint("Send less at once.")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	switch err := decoder.Decode(&value); {
	case errors.Is(err, io.EOF):
		return nil, invalid("the body is empty, but this route takes JSON")
	case err != nil:
		return nil, invalid("the body is not JSON: %s", clip(err.Error()))
	case len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0:
		return nil, invalid("the body goes on after its JSON value")
	case hasLoneSurrogate(data):
		return nil, invalid(`the body has half of a surrogate pair in a \u escape`).WithHint(binaryHint)
	}
	return value, nil
}

// countValues estimates the number of JSON values, by counting the commas and opening brackets
// outside strings.
func countValues(data []byte) (count int) {
	for i, quoted := 0, false; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '"':
			quoted = !quoted
		case ',', '[', '{':
			if !quoted {
				count++
			}
		}
	}
	return count
}

// hasLoneSurrogate scans well-formed JSON, in which every escape is complete.
func hasLoneSurrogate(data []byte) bool {
	for {
		at := bytes.IndexByte(data, '\\')
		if at < 0 {
			return false
		}
		data = data[at:]
		switch first := escapedRune(data); {
		case !utf16.IsSurrogate(first):
			data = data[len(`\n`):]
		case utf16.DecodeRune(first, escapedRune(data[len(`\ud83d`):])) == unicode.ReplacementChar:
			return true
		default:
			data = data[len(`\ud83d\ude00`):]
		}
	}
}

func escapedRune(data []byte) rune {
	if !bytes.HasPrefix(data, []byte(`\u`)) {
		return 0
	}
	code, _ := strconv.ParseUint(string(data[2:6]), 16, 16) // The decoder has checked the digits.
	return rune(code)
}
