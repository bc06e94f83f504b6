package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/content"
)

type adapter func(text string) (*content.Unit, error)

// outline draws a tree on one line: a map in {}, an array in [], a tuple in (), and a leaf as its text in <>.
func outline(unit *content.Unit) string {
	if unit.Kind.IsLeaf() {
		mark := map[content.Kind]string{content.Comment: "c", content.Output: "o", content.Line: "l"}[unit.Kind]
		return mark + "<" + unit.Text + ">"
	}
	parts := make([]string, len(unit.Children))
	for i, child := range unit.Children {
		parts[i] = outline(child)
	}
	form := map[content.Kind]string{
		content.Document: "%s", content.Map: "{%s}", content.Array: "[%s]", content.Tuple: "(%s)",
		content.NotebookCell: "cell{%s}", content.Code: "code[%s]",
	}[unit.Kind]
	return unit.Key + fmt.Sprintf(form, strings.Join(parts, " "))
}

// shapeFault says how a tree breaks the rules that the merger relies on, or returns "".
func shapeFault(text string, root *content.Unit) (fault string) {
	if root.Kind != content.Document || root.Text != text {
		return "the root is not the whole file"
	}
	root.Walk(func(unit *content.Unit, _ int) bool {
		if found := unitFault(unit); found != "" {
			fault = fmt.Sprintf("%s: %.200q", found, unit.Text)
		}
		return fault == ""
	})
	return fault
}

func unitFault(unit *content.Unit) string {
	if content.Sealed(*unit).Sum != unit.Sum {
		return "the sum is stale"
	}
	if unit.Kind.IsLeaf() {
		return ""
	}
	if content.Joined(*unit).Text != unit.Text {
		return "the parts do not make the text"
	}
	layout := ", \t\r\n"
	if unit.Kind == content.Document {
		layout += "-."
	}
	if strings.Trim(strings.Join(unit.Gaps, "")+unit.Joint, layout) != "" {
		return "a gap holds more than layout"
	}
	if unit.Key == "" && strings.Contains(unit.Open+unit.Close, "#") && !strings.Contains(unit.Value, "#") {
		return "a comment is not in the value"
	}
	keys := map[string]bool{}
	for i, child := range unit.Children {
		switch {
		case i > 0 && child.Level < unit.Children[i-1].Level:
			return "a key follows a table"
		case unit.Kind.Unordered() && child.Kind != content.Comment && (!child.Unique || child.Key == ""):
			return "a member has no key"
		case child.Unique && keys[child.Key]:
			return "a key is there twice"
		}
		keys[child.Key] = true
	}
	return ""
}

func parse(t *testing.T, read adapter, text string) *content.Unit {
	t.Helper()
	root, err := read(text)
	require.NoError(t, err, "%q", text)
	require.Empty(t, shapeFault(text, root), "%q", text)
	return root
}

// checkOutlines takes pairs of a text and its outline, and tries each text with both kinds of line end.
func checkOutlines(t *testing.T, read adapter, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		require.Equal(t, c[1], outline(parse(t, read, c[0])), "%q", c[0])
		crlf := strings.ReplaceAll(c[0], "\n", "\r\n")
		require.Equal(t, strings.ReplaceAll(c[1], "\n", "\r\n"), outline(parse(t, read, crlf)), "%q", crlf)
	}
}

// checkMeanings takes groups of texts. Those in one group must have one sum, which no other group has.
func checkMeanings(t *testing.T, read adapter, groups [][]string) {
	t.Helper()
	seen := map[uint64]string{}
	for _, group := range groups {
		sum := parse(t, read, group[0]).Sum
		require.NotContains(t, seen, sum, "%q says the same as %q", group[0], seen[sum])
		seen[sum] = group[0]
		for _, text := range group[1:] {
			require.Equal(t, sum, parse(t, read, text).Sum, "%q differs from %q", text, group[0])
		}
	}
}

func checkRefused(t *testing.T, read adapter, texts []string) {
	t.Helper()
	for _, text := range texts {
		_, err := read(text)
		require.Error(t, err, "%q", text)
	}
}

func fuzzAdapter(f *testing.F, read adapter, seeds [][2]string) {
	for _, seed := range seeds {
		f.Add(seed[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := read(text)
		if err == nil {
			require.Empty(t, shapeFault(text, root))
		}
	})
}
