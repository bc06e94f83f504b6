package rest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/getkin/kin-openapi/openapi3"

	"bothy.example/bothy/server/internal/problem"
)

// validatedBody lets the generated handlers bind the value without decoding it again.
type validatedBody struct {
	value any
	// encoded is made only for a handler that cannot bind the value, and decodes it to say why.
	encoded io.Reader
}

func (b *validatedBody) ValidatedValue() any { return b.value }

func (b *validatedBody) Read(p []byte) (int, error) {
	if b.encoded == nil {
		data, err := json.Marshal(b.value)
		if err != nil {
			return 0, err
		}
		b.encoded = bytes.NewReader(data)
	}
	return b.encoded.Read(p)
}

// Close frees the value.
func (b *validatedBody) Close() error {
	b.value = nil
	return nil
}

// checkBody validates the body as JSON whatever its Content-Type, since curl -d labels it as a
// form.
func (op operation) checkBody(r *http.Request, maxBody int64) error {
	if r.ContentLength > maxBody {
		return tooLarge(maxBody)
	}
	body := &io.LimitedReader{R: r.Body, N: maxBody + 1}
	value, err := decode(body)
	switch {
	case body.N == 0:
		return tooLarge(maxBody)
	case body.N > maxBody && !op.bodyRequired && errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, io.EOF):
		return invalid("the body is empty, but this route takes JSON")
	case err != nil:
		return err
	}
	if err := op.body.VisitJSON(value, openapi3.VisitAsRequest(), openapi3.WithStringFormatValidator("byte", openapi3.NewCallbackValidator(checkBase64))); err != nil {
		return bodyFault(err)
	}
	r.Header.Set("Content-Type", "application/json")
	r.Body = &validatedBody{value: value}
	return nil
}

// checkBase64 replaces the library's regular expression, which takes seconds over a large file.
func checkBase64(text string) error {
	_, err := io.Copy(io.Discard, base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	return err
}

func tooLarge(maxBody int64) error {
	return problem.New(problem.TooLarge, "the request is larger than %s", humanize.IBytes(uint64(maxBody))).
		WithHint("Send less at once, and large files through LFS or PUT /file.")
}
