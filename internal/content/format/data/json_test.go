package data_test

import (
	"testing"

	"bothy.example/bothy/internal/content/format/data"
)

func jsonOutlines() [][2]string {
	return [][2]string{
		{`7`, `<7>`},
		{`{"a":1,"b":{"c":[]},"":null}`, `{<"a":1> b{c[]} <"":null>}`},
		{"\n{\n  \"a\" : \"x\\\"y\" ,\n  \"b\": [1, -2.5e3]\n}\n", `{<"a" : "x\"y"> b(<1> <-2.5e3>)}`},
		{`[1, "1", true]`, `[<1> <"1"> <true>]`},
		{`[{"name":"n","id":7},{"name":"m"},{"id":null}]`, `[7{<"name":"n"> <"id":7>} m{<"name":"m">} {<"id":null>}]`},
	}
}

func TestJSONOutline(t *testing.T) { checkOutlines(t, data.JSON, jsonOutlines()) }

func TestJSONMeaning(t *testing.T) {
	checkMeanings(t, data.JSON, [][]string{
		{`{"a":"é/","b":1}`, "{\n \"b\": 1, \"\\u0061\": \"\\u00e9\\/\"}\n"},
		{`1`}, {`"1"`}, {`1.0`}, {`null`}, {`"null"`}, {`[]`}, {`{}`}, {`["a","b"]`}, {`["b","a"]`},
		{`"\ud800"`}, {`"\ud801"`}, {`{"":1}`}, {`{"\"\"":1}`}, {`{"\ud800":1}`}, {`{"\ud801":1}`},
	})
}

func TestJSONRefusals(t *testing.T) {
	checkRefused(t, data.JSON, []string{
		``, `{`, `{"a":1,}`, `1 2`, "// note\n1", `{a:1}`, `{"a":1,"a":1}`, `[{"a":1,"\u0061":2}]`, `{"":1,"":2}`,
	})
}

func TestIDsAreUniqueOnlyIfEveryElementHasItsOwn(t *testing.T) {
	for text, want := range map[string]bool{
		`[{"id":1},{"id":2}]`: true,
		`[{"id":1},{"id":1}]`: false,
		`[{"id":1},{"n":2}]`:  false,
		`[{"id":1},"x"]`:      false,
	} {
		if got := parse(t, data.JSON, text).Children[0].Children[0].Unique; got != want {
			t.Errorf("%s: Unique is %v", text, got)
		}
	}
}

func FuzzJSON(f *testing.F) { fuzzAdapter(f, data.JSON, jsonOutlines()) }
