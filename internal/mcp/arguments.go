package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
)

// jsonEscape matches a surrogate pair, half of one, or any other escape.
const jsonEscape = `(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f])|\\.`

func decodeArguments(encoded json.RawMessage) (map[string]any, error) {
	if len(encoded) == 0 {
		return nil, nil
	}
	// The decoder would silently turn these into U+FFFD.
	if !utf8.Valid(encoded) || hasHalfCharacter(encoded) {
		return nil, usage("the arguments hold text that is not valid Unicode").WithHint("Send whole characters.")
	}
	value := decodeJSON(encoded)
	arguments, isObject := value.(map[string]any)
	if !isObject && value != nil {
		return nil, usage("the arguments must be an object").WithHint("Give each argument by its name.")
	}
	return arguments, nil
}

func hasHalfCharacter(encoded []byte) bool {
	if !bytes.Contains(encoded, []byte(`\ud`)) && !bytes.Contains(encoded, []byte(`\uD`)) {
		return false
	}
	escape := regexp.MustCompile(jsonEscape)
	for {
		match := escape.FindSubmatchIndex(encoded)
		if match == nil || match[2] >= 0 {
			return match != nil
		}
		encoded = encoded[match[1]:]
	}
}

// decodeJSON keeps each number as it was written. It returns nil for what is not JSON.
func decodeJSON(encoded []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if !json.Valid(encoded) || decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// converter gives arguments the types that a schema asks for, wherever their meaning is plain. Models often send 61
// for "61", "3" for 3, null for an argument that they mean to leave out, or a list as JSON text.
type converter struct {
	// tag returns the version that has a name.
	tag func(name string) (int64, error)
}

func (c converter) fill(in any, schema *jsonschema.Schema, arguments map[string]any) error {
	converted, err := c.object("", schema, arguments)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(converted)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, in)
}

// object converts the members of an object. In errors, their names follow prefix.
func (c converter) object(prefix string, schema *jsonschema.Schema, members map[string]any) (map[string]any, error) {
	converted := map[string]any{}
	known := strings.Join(schema.PropertyOrder, ", ")
	for _, name := range slices.Sorted(maps.Keys(members)) {
		property, value := schema.Properties[name], members[name]
		switch {
		case value == nil:
			continue
		case property == nil:
			// A misspelt argument that was ignored would change what the call does.
			return nil, usage("there is no argument %.100q", prefix+name).WithHint("There are: %s.", known)
		case value == "" && property.Type != "string":
			continue
		}
		var err error
		if converted[name], err = c.value(prefix+name, property, value); err != nil {
			return nil, err
		}
	}
	for _, name := range schema.Required {
		if _, given := converted[name]; !given {
			return nil, usage("the argument %q is missing", prefix+name).WithHint("Call again with %s.", described(name, schema.Properties[name]))
		}
	}
	return converted, nil
}

func (c converter) value(name string, schema *jsonschema.Schema, value any) (any, error) {
	text, isScalar := asText(value)
	wanted := "a text"
	switch schema.Type {
	case "string":
		if isScalar {
			return text, nil
		}
	case "boolean":
		if truth, err := strconv.ParseBool(text); err == nil {
			return truth, nil
		}
		wanted = "true or false"
	case "integer":
		// Some clients keep every number as a float, and so send 3.0.
		if number, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimSpace(text), ".0"), 10, 63); err == nil {
			return number, nil
		}
		if _, isText := value.(string); isText && isVersion(name) {
			return c.tag(text)
		}
		wanted = "a whole number from 0 up"
	case "array":
		return c.list(name, schema, value)
	case "object":
		if members, ok := value.(map[string]any); ok {
			return c.object(name+".", schema, members)
		}
		wanted = "an object with " + strings.Join(schema.Required, " and ")
	}
	return nil, usage("the argument %q must be %s", name, wanted).WithHint("Call again with %s.", described(name, schema))
}

func (c converter) list(name string, schema *jsonschema.Schema, value any) (converted []any, err error) {
	if text, ok := value.(string); ok {
		switch decoded := decodeJSON([]byte(text)).(type) {
		case []any, map[string]any:
			value = decoded
		}
	}
	if byID, ok := value.(map[string]any); ok && name == "choices" && byID["side"] == nil {
		value = choicesOf(byID)
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	converted = make([]any, len(items))
	for i, item := range items {
		if converted[i], err = c.value(fmt.Sprintf("%s[%d]", name, i), schema.Items, item); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// choicesOf reads choices in the API's form, an object by id, which no portable schema can describe.
func choicesOf(byID map[string]any) []any {
	var list []any
	for id, side := range byID {
		list = append(list, map[string]any{"id": id, "side": side})
	}
	return list
}

func asText(value any) (text string, isScalar bool) {
	switch value.(type) {
	case string, json.Number, bool:
		return fmt.Sprint(value), true
	}
	return "", false
}

// isVersion reports whether an argument is a version, for which a tag's name may stand.
func isVersion(name string) bool {
	return slices.Contains([]string{"version", "since", "base"}, name[strings.LastIndex(name, ".")+1:])
}

func described(name string, schema *jsonschema.Schema) string {
	if schema.Description == "" {
		return name
	}
	return name + ": " + schema.Description
}
