package blame

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/content/format"
)

// blameOf blames the last of some versions, which count from 1. It recalls the blames that known has.
func blameOf(path string, versions []string, known map[int]Pieces) Pieces {
	f, at := format.Of(path), len(versions)
	trace := Start(f, []byte(versions[at-1]))
	for ; !trace.Done(); at-- {
		earlier := ""
		if at > 1 {
			earlier = versions[at-2]
		}
		trace.Back(f, []byte(earlier), Origin{Version: uint32(at)})
		trace.Recall(known[at-1])
	}
	return trace.Pieces()
}

// summary gives each line's version, and its parts if it has several.
func summary(text string, pieces Pieces) (lines []string) {
	offset := 0
	for line := range bytes.Lines([]byte(text)) {
		newest, parts := pieces.Line(offset, line)
		shown := fmt.Sprint(newest.Version)
		for _, part := range parts {
			if len(parts) > 1 {
				shown += fmt.Sprintf("[%d %s]", part.Version, bytes.TrimSpace(line[part.Start:part.End]))
			}
		}
		lines, offset = append(lines, shown), offset+len(line)
	}
	return lines
}

func TestBlame(t *testing.T) {
	const ok, failed = "## Deploy\n\nstatus: ok\n\n", "## Deploy\n\nstatus: failed\n\n"
	const long = "the agent went through the supplier contracts and found nothing new in any of them"
	notebook := func(source, output string) string {
		return "{\"cells\": [{\n\"source\": [\n\"" + source + "\"\n],\n\"outputs\": [\n\"" + output + "\"\n]}]}\n"
	}
	for _, c := range []struct {
		name, path string
		versions   []string
		want       string
	}{
		{"sentences", "a.md", []string{"Sales rose. Costs fell. We hired.\n", "Sales rose. Costs grew. We hired.\n"}, "2[1 Sales rose.][2 Costs grew.][1 We hired.]"},
		{"Chinese", "a.txt", []string{"销售上升。成本下降。\n", "销售上升。成本增加。\n"}, "2[1 销售上升。][2 成本增加。]"},
		{"re-wrapped", "a.md", []string{
			"Sales in the northern region rose by four per cent.\n",
			"Sales in the northern region rose by four per cent. Costs in the same region fell by nearly as much again.\n",
			"Sales in the northern region rose by four per cent. Costs in the same region\nfell by nearly as much again.\n",
		}, "2[1 Sales in the northern region rose by four per cent.][2 Costs in the same region] 2"},
		{"sorted and numbered", "a.md", []string{"- tar\n", "- tar\n- rope\n", "- tar\n- rope\n- nails\n", "1. nails\n2. rope\n3. tar\n"}, "3 2 1"},
		{"swapped sections", "a.md", []string{"# A\nOne.\n", "# A\nOne.\n# B\nTwo.\n", "# B\nTwo.\n# A\nOne.\n"}, "2 2 1 1"},
		{"repeated entries", "a.md", []string{ok, failed + ok, "## Deploy\n\nstatus: late\n\n" + failed + ok}, "3 3 3 3 2 2 2 2 1 1 1 1"},
		{"long lines of a log", "a.md", []string{long + "\n", long + "\n" + long + " again\n"}, "1 2"},
		{"blank lines", "a.md", []string{"One.\n\nTwo.\n", "Three.\n\nTwo.\n", "Three.\n\nTwo.\n\nFour.\n"}, "2 1 1 3 3"},
		{"line ends", "a.md", []string{"One.\nTwo.", "One.\r\nTwo.", "One.\r\nTwo.\r\nThree."}, "1 1 3"},
		{"cells, sorted", "a.csv", []string{"id,n,m\n2,5,5\n", "id,n,m\n2,5,5\n1,5,5\n", "id,n,m\n2,6,5\n1,5,5\n", "id;n;m\n1;5;5\n2;6;5\n"}, "1 2 3[1 2][3 6][1 5]"},
		{"a new column", "a.csv", []string{"id,n\n1,5\n2,6\n", "id,m,n\n1,7,5\n2,8,6\n"}, "2[1 id][2 m][1 n] 2[1 1][2 7][1 5] 2[1 2][2 8][1 6]"},
		{"a cleared cell", "a.csv", []string{"id,n\n1,5", "id,n\n1,"}, "1 2[1 1][2 ]"},
		{"a cell of two lines", "a.csv", []string{"id,note\n1,\"a\nb\"\n", "id,note\n1,\"a\nc\"\n"}, "1 2[1 1][2 \"a] 2"},
		{"minified", "a.json", []string{`{"a":1,"b":2}`, `{"a":1,"b":3}`, `{"b":3,"a":1}`}, `2[2 "b":3][1 "a":1]`},
		{"an element appended", "a.json", []string{"[\n{\n\"s\": 1\n}\n]\n", "[\n{\n\"s\": 1\n},\n{\n\"s\": 1\n}\n]\n"}, "1 1 1 2 2 2 2 1"},
		{"sorted keys", "a.yaml", []string{"b:\n  x: 1\n", "b:\n  x: 1\na:\n  x: 1\n", "a:\n  x: 1\nb:\n  x: 1\n"}, "2 2 1 1"},
		{"keys of a table", "a.toml", []string{"[a]\nx = 1\n", "[a]\nx = 1\ny = 2\n", "[a]\ny = 2\nx = 1\n"}, "1 2 1"},
		{"a version that does not parse", "a.json", []string{"{\n\"a\": 1,\n\"b\": 2\n}\n", "{\n\"a\": 1,\n\"b\": \n}\n", "{\n\"a\": 1,\n\"b\": 3\n}\n"}, "1 1 3 1"},
		{"outputs", "a.ipynb", []string{notebook("x", "1"), notebook("x", "2")}, "1 1 1 1 1 2 1"},
		{"equal records", "a.log", []string{"ok\n", "ok\nok\n", "ok\nok\nok\n"}, "1 2 3"},
		{"sorted records", "a.jsonl", []string{"3\n", "3\n2\n", "3\n2\n1\n", "1\n2\n3\n"}, "3 2 1"},
		{"source code", "a.py", []string{"a. b\nc\n", "a. d\nc\n"}, "2 1"},
		{"emptied", "a.md", []string{"One.\n", "", "One.\n"}, "3"},
	} {
		known := map[int]Pieces{}
		for version := 1; version <= len(c.versions); version++ {
			known[version] = blameOf(c.path, c.versions[:version], known)
		}
		text := c.versions[len(c.versions)-1]
		assert.Equal(t, c.want, strings.Join(summary(text, blameOf(c.path, c.versions, nil)), " "), c.name)
		assert.Equal(t, c.want, strings.Join(summary(text, known[len(c.versions)]), " "), "%s, from the cache", c.name)
	}
}

// Each value names the version that wrote it. The files are longer than the window that is compared.
func TestValuesKeepTheirAuthorsThroughEditsMovesAndSorts(t *testing.T) {
	for path, layout := range map[string]struct{ open, entry, gap, close string }{
		"list.md":      {"# List\n\n", "- Task %s is open. Owner is %s.", "\n", "\n"},
		"sections.md":  {"", "## Task %s\n\nIt is open.\nOwner is %s.", "\n\n", "\n"},
		"table.md":     {"| id | status | owner |\n|---|---|---|\n", "| %s | open | %s |", "\n", "\n"},
		"a.csv":        {"note,id,owner\n", "\"two\nlines\",%s,%s", "\r\n", ""},
		"a.json":       {"[", `{"id":"%s","status":"open","owner":"%s"}`, ",", "]"},
		"lines.json":   {"{\"a\": {\"b\": [1, 2]},\n\"tasks\": [\n", "{\n\"id\": \"%s\",\n\"note\": \"}, [\\\"\",\n\"owner\":\n\"%s\"\n}", ",\n", "\n], \"z\": {}}\n"},
		"commas.json":  {"{ ", "\"%s\": {\"status\": \"open\"\n, \"owner\": \"%s\"}", "\n, ", "\n}"},
		"list.yaml":    {"a: 1\ntasks:\n", "- id: %s\n  # A note.\n  tags: [a,\n    b]\n  owner: |\n    is\n      now: x\n    %s\n    too", "\n", "\nz: 1\n"},
		"aliases.yaml": {"a: &open open\ntasks:\n", "  %s:\n    status: *open\n    owner: %s", "\n", "\n"},
		"a.yaml":       {"", "%s:\n  status: open\n  owner: %s", "\n", "\n"},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		var entries [][2]string
		var versions []string
		known := map[int]Pieces{}
		for version := 1; version <= 200; version++ {
			value := func() string { return fmt.Sprintf("k%dv%03d", random.Uint32(), version) }
			switch action := random.IntN(20); {
			case action < 12 || len(entries) == 0:
				entries = slices.Insert(entries, random.IntN(len(entries)+1), [2]string{value(), value()})
			case action < 17:
				entries[random.IntN(len(entries))][1] = value()
			case action < 19:
				a, b := random.IntN(len(entries)), random.IntN(len(entries))
				entries[a], entries[b] = entries[b], entries[a]
			default:
				slices.SortFunc(entries, func(a, b [2]string) int { return strings.Compare(a[1], b[1]) })
			}
			var shown []string
			for _, entry := range entries {
				shown = append(shown, fmt.Sprintf(layout.entry, entry[0], entry[1]))
			}
			versions = append(versions, layout.open+strings.Join(shown, layout.gap)+layout.close)
			if version%7 == 0 {
				known[version] = blameOf(path, versions, known)
			}
		}
		text, pieces := versions[len(versions)-1], blameOf(path, versions, nil)
		require.Equal(t, pieces, blameOf(path, versions, known), path)
		for _, entry := range entries {
			for _, value := range entry {
				at := strings.Index(text, value)
				found := pieces.overlapping(span{at, at + len(value)})
				require.Len(t, found, 1)
				assert.Equal(t, value[len(value)-3:], fmt.Sprintf("%03d", found[0].origin.Version), "%s: %s", path, value)
			}
		}
	}
}

func FuzzEveryLineHasAnAuthor(f *testing.F) {
	f.Add("# A\n\nOne. Two.\n", "# A\n\n> Two.\n> One\n\n```\n\n", "a,b\n1,\n")
	f.Add(`{"a":{"b":[]}}`, "a:\n  - b: |\n      c\n", "[a]\r\nb = [\r\n1]")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		for _, path := range []string{"a.md", "a.txt", "a.csv", "a.json", "a.yaml", "a.toml", "a.log", "a.py"} {
			pieces := blameOf(path, []string{first, second, third}, nil)
			for i := 1; i < len(pieces); i++ {
				require.LessOrEqual(t, pieces[i-1].end, pieces[i].start, path)
			}
			for _, line := range summary(third, pieces) {
				require.NotEqual(t, "0", line, path)
			}
			for _, each := range pieces {
				require.NotZero(t, each.origin.Version, path)
			}
		}
	})
}

func TestPassingOverAppendsGivesTheSameBlame(t *testing.T) {
	passed := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 3))
		path, end := []string{"a.md", "a.log", "a.csv", "a.py", "a.yaml"}[seed%5], []string{"\n", "\r\n"}[seed%2]
		versions := []string{"a: 1" + end}
		for version := range 20 {
			text := versions[version]
			line := fmt.Sprintf("k%d: %d. More,x", version, random.IntN(3))
			lines := strings.SplitAfter(text, end)
			random.Shuffle(len(lines)-1, func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
			choices := []string{text + line + end, text + line + end, text + line, text + end + line, text + end, line + end + text, strings.Join(lines, "")}
			versions = append(versions, choices[random.IntN(len(choices))])
		}
		f, head := format.Of(path), versions[len(versions)-1]
		trace := Start(f, []byte(head))
		for at := len(versions); !trace.Done(); at-- {
			earlier, later, wrote := "", versions[at-1], Origin{Version: uint32(at)}
			if at > 1 {
				earlier = versions[at-2]
			}
			if strings.HasPrefix(later, earlier) && trace.BackOverAppend(len(later)-len(earlier), wrote) {
				passed++
			} else {
				trace.Back(f, []byte(earlier), wrote)
			}
		}
		require.Equal(t, summary(head, blameOf(path, versions, nil)), summary(head, trace.Pieces()), "%s: %q", path, versions)
	}
	require.Greater(t, passed, 2000)
}

func TestAnEditAtEitherEndOfALongValueIsItsAuthors(t *testing.T) {
	text := func(top, bottom string, next int) string {
		return fmt.Sprintf("a:\n  note: |\n    %s\n%s    %s\n  b: %d\n", top, strings.Repeat("    and so on\n", 400), bottom, next)
	}
	for _, second := range []string{text("new", "old", 1), text("old", "new", 1)} {
		third := strings.Replace(second, "b: 1", "b: 2", 1)
		lines := summary(third, blameOf("a.yaml", []string{text("old", "old", 1), second, third}, nil))
		assert.Equal(t, []string{"1", "2", "3"}, slices.Compact(lines))
	}
}

// BenchmarkBlameOfData blames 1,000 records, in which each of 200 versions edits one value. The file a.py goes by lines.
func BenchmarkBlameOfData(b *testing.B) {
	const record = "  {\n    \"id\": %d,\n    \"status\": \"open\",\n    \"owner\": \"o%d\"\n  }"
	for path, layout := range map[string]struct{ open, entry, gap, close string }{
		"a.py":   {"[\n", record, ",\n", "\n]\n"},
		"a.json": {"[\n", record, ",\n", "\n]\n"},
		"a.yaml": {"tasks:\n", "- id: %d\n  status: open\n  owner: o%d", "\n", "\n"},
	} {
		random, entries := rand.New(rand.NewPCG(1, 2)), make([]string, 1000)
		for id := range entries {
			entries[id] = fmt.Sprintf(layout.entry, id, 0)
		}
		var versions []string
		for version := range 200 {
			id := random.IntN(len(entries))
			entries[id] = fmt.Sprintf(layout.entry, id, version)
			versions = append(versions, layout.open+strings.Join(entries, layout.gap)+layout.close)
		}
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				blameOf(path, versions, nil)
			}
		})
	}
}
