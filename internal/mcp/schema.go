package mcp

import "github.com/google/jsonschema-go/jsonschema"

// inputSchema describes a tool's input with only the keywords that every model's API takes. Gemini is the
// strictest: it refuses a list of types, additionalProperties, and an object without properties.
func inputSchema[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // The input types are fixed, and the tests add every tool.
	}
	return portable(schema)
}

func portable(schema *jsonschema.Schema) *jsonschema.Schema {
	plain := &jsonschema.Schema{Type: schema.Type, Description: schema.Description, Required: schema.Required, PropertyOrder: schema.PropertyOrder}
	for _, name := range schema.Types {
		if name != "null" {
			plain.Type = name
		}
	}
	if schema.Items != nil {
		plain.Items = portable(schema.Items)
	}
	if len(schema.Properties) > 0 {
		plain.Properties = map[string]*jsonschema.Schema{}
	}
	for name, property := range schema.Properties {
		plain.Properties[name] = portable(property)
	}
	return plain
}
