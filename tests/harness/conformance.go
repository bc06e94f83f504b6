package harness

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/spec"
)

const apiPrefix = "/api/v1"

// Spec loads the OpenAPI document.
func Spec(t testing.TB) *openapi3.T {
	document, err := openapi3.NewLoader().LoadFromData([]byte(spec.YAML()))
	require.NoError(t, err)
	return document
}

// specChecker checks replies against the OpenAPI spec. It finds a request's operation with a ServeMux, since the
// spec's paths are valid ServeMux patterns.
type specChecker struct {
	patterns *http.ServeMux
	routes   map[string]*routers.Route
}

func newSpecChecker(t testing.TB) *specChecker {
	document := Spec(t)
	c := &specChecker{http.NewServeMux(), map[string]*routers.Route{}}
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			pattern := method + " " + apiPrefix + path
			c.patterns.Handle(pattern, http.NotFoundHandler())
			c.routes[pattern] = &routers.Route{Spec: document, Path: path, PathItem: item, Method: method, Operation: operation}
		}
	}
	return c
}

// check returns the way in which a reply violates the spec, if it does. It reads a JSON body and puts it back. Any
// other body is left unread, so that it can be streamed.
func (c *specChecker) check(reply *http.Response) (violation, err error) {
	request := reply.Request
	mediaType := reply.Header.Get("Content-Type")
	if !strings.HasPrefix(request.URL.Path, apiPrefix+"/") || request.Method == http.MethodOptions {
		return nil, nil
	}
	_, pattern := c.patterns.Handler(request)
	route := c.routes[pattern]
	if route == nil {
		if reply.StatusCode < http.StatusMultipleChoices {
			return errors.New("the route is not in the spec"), nil
		}
		return nil, nil
	}
	described := cmp.Or(route.Operation.Responses.Status(reply.StatusCode), route.Operation.Responses.Default())
	if described != nil && len(described.Value.Content) > 0 && described.Value.Content.Get(mediaType) == nil {
		return fmt.Errorf("the spec has no reply of type %q", mediaType), nil
	}
	isJSON := strings.HasPrefix(mediaType, "application/json") || strings.HasPrefix(mediaType, "application/problem+json")
	input := &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 reply.StatusCode, Header: reply.Header,
		Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: !isJSON || reply.Header.Get("Content-Encoding") != ""},
	}
	if !input.Options.ExcludeResponseBody {
		body, err := io.ReadAll(reply.Body)
		if err := errors.Join(err, reply.Body.Close()); err != nil {
			return nil, err
		}
		reply.Body = io.NopCloser(bytes.NewReader(body))
		input.SetBodyBytes(body)
	}
	return openapi3filter.ValidateResponse(request.Context(), input), nil
}
