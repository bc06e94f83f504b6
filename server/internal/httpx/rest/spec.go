package rest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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
	// queryNames are the names of those that go in the query.
	queryNames []string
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
				if parameter.Value.In == openapi3.ParameterInQuery {
					op.queryNames = append(op.queryNames, parameter.Value.Name)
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
		op, described := s.operations[route{c.Request.Method, c.FullPath()}]
		if !described {
			return
		}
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
	if len(op.parameters) == 0 && c.Request.URL.RawQuery == "" {
		return nil
	}
	// URL.Query would drop a malformed pair, and so silently widen a filter.
	query, err := url.ParseQuery(c.Request.URL.RawQuery)
	if err != nil {
		return invalid("the query is malformed: %s", clip(err.Error())).WithHint("Percent-encode each value, as curl's --data-urlencode does.")
	}
	// A misspelt parameter would otherwise be ignored, and give a plausible answer to another question.
	if name, found := firstUnknown(query, op.queryNames); found {
		return op.unknownParameter(name)
	}
	input := &openapi3filter.RequestValidationInput{Request: c.Request, QueryParams: query, Options: options}
	for _, parameter := range op.parameters {
		if err := openapi3filter.ValidateParameter(c.Request.Context(), input, parameter); err != nil {
			if slices.Contains(query[parameter.Name], "") {
				return invalid("query parameter %q is empty", parameter.Name).WithHint("Give it a value, or leave it out.")
			}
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
	fault := invalid("%s: %s", clip(cmp.Or(strings.TrimPrefix(field.String(), "."), "the body")), clip(mismatch.Reason))
	if object, ok := mismatch.Value.(map[string]any); ok && mismatch.SchemaField == "properties" {
		known := slices.Sorted(maps.Keys(mismatch.Schema.Properties))
		if name, found := firstUnknown(object, known); found && nearest(name, known) != "" {
			return fault.WithHint("Did you mean %q?", nearest(name, known))
		}
	}
	return fault
}
