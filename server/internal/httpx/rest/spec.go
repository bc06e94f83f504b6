package rest

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/gin-gonic/gin"

	"bothy.example/bothy/gen/spec"
)

// Spec is the OpenAPI document, indexed by gin's routes.
type Spec struct {
	operations map[route]operation
}

type route struct{ method, path string }

type operation struct {
	parameters []*openapi3.Parameter
	// body is nil unless the operation takes JSON.
	body         *openapi3.Schema
	bodyRequired bool
}

// LoadSpec reads the embedded document.
func LoadSpec() (*Spec, error) {
	document, err := openapi3.NewLoader().LoadFromData([]byte(spec.YAML()))
	if err != nil {
		return nil, fmt.Errorf("load the OpenAPI document: %w", err)
	}
	toGin := strings.NewReplacer("{", ":", "}", "")
	operations := map[route]operation{}
	for path, item := range document.Paths.Map() {
		for method, described := range item.Operations() {
			var op operation
			for _, parameter := range slices.Concat(item.Parameters, described.Parameters) {
				// The router has matched the path, whose parameters are plain strings.
				if parameter.Value.In != openapi3.ParameterInPath {
					op.parameters = append(op.parameters, parameter.Value)
				}
			}
			if body := described.RequestBody; body != nil && body.Value.Content["application/json"] != nil {
				op.body = body.Value.Content["application/json"].Schema.Value
				op.bodyRequired = body.Value.Required
			}
			operations[route{method, Prefix + toGin.Replace(path)}] = op
		}
	}
	return &Spec{operations}, nil
}

// Validate checks parameters, and JSON bodies of up to maxBody bytes. It reads no other kind of
// body, and lets through routes that are not in the spec. Put it after authentication.
func (s *Spec) Validate(maxBody int64) gin.HandlerFunc {
	options := &openapi3filter.Options{SkipSettingDefaults: true}
	return func(c *gin.Context) {
		op := s.operations[route{c.Request.Method, c.FullPath()}]
		err := op.checkParameters(c, options)
		if err == nil && op.body != nil {
			err = op.checkBody(c.Request, maxBody)
		}
		if err != nil {
			Fail(c, err)
		}
	}
}

func (op operation) checkParameters(c *gin.Context, options *openapi3filter.Options) error {
	if len(op.parameters) == 0 {
		return nil
	}
	// URL.Query would drop a malformed pair, and so silently widen a filter.
	query, err := url.ParseQuery(c.Request.URL.RawQuery)
	if err != nil {
		return invalid("the query is malformed: %s", clip(err.Error())).WithHint("Percent-encode each value, as curl's --data-urlencode does.")
	}
	input := &openapi3filter.RequestValidationInput{Request: c.Request, QueryParams: query, Options: options}
	for _, parameter := range op.parameters {
		if err := openapi3filter.ValidateParameter(c.Request.Context(), input, parameter); err != nil {
			return invalid("%s parameter %q: %s", parameter.In, parameter.Name, parameterFault(parameter, err))
		}
	}
	return nil
}

func parameterFault(parameter *openapi3.Parameter, err error) string {
	if mismatch, ok := errors.AsType[*openapi3.SchemaError](err); ok {
		return clip(mismatch.Reason)
	}
	if errors.Is(err, openapi3filter.ErrInvalidRequired) {
		return "it is missing"
	}
	return "value must be of type " + strings.Join(parameter.Schema.Value.Type.Slice(), " or ")
}

// bodyFault names the field, as in changes[0].op, and never repeats its value.
func bodyFault(err error) error {
	mismatch, ok := errors.AsType[*openapi3.SchemaError](err)
	if !ok {
		return invalid("the body does not match the spec")
	}
	var field strings.Builder
	for _, name := range mismatch.JSONPointer() {
		if _, err := strconv.Atoi(name); err == nil {
			field.WriteString("[" + name + "]")
		} else {
			field.WriteString("." + name)
		}
	}
	if field.Len() == 0 {
		return invalid("the body: %s", clip(mismatch.Reason))
	}
	return invalid("%s: %s", clip(strings.TrimPrefix(field.String(), ".")), clip(mismatch.Reason))
}
