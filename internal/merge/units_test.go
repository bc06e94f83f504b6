package merge

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/encoding/unicode"

	"bothy.example/bothy/internal/content"
)

func defaultKeepBoth() []string { return []string{"*.md", "*.txt", "*.log", "*.jsonl"} }

// refused stands for any conflict.
const refused = "a conflict"

type unitExample struct{ name, base, theirs, mine, want string }

// checkUnits merges each example as it is, and again with Windows line ends and a byte order mark.
func checkUnits(t *testing.T, path string, examples []unitExample) {
	t.Helper()
	saved := map[string]func(string) string{
		"":          func(text string) string { return text },
		", Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	}
	for _, e := range examples {
		for style, save := range saved {
			if style != "" && (strings.Contains(e.theirs+e.mine, "\r") || !utf8.ValidString(e.theirs+e.mine)) {
				continue
			}
			t.Run(e.name+style, func(t *testing.T) {
				got := Text(path, []byte(save(e.base)), []byte(save(e.theirs)), []byte(save(e.mine)), Options{KeepBoth: defaultKeepBoth(), Added: e.base == ""})
				if e.want == refused {
					assert.NotEmpty(t, got.Conflict, "%s", got.Content)
					assert.NotEmpty(t, got.Places)
					assert.True(t, HasMarkers(got.Content))
					return
				}
				assert.Empty(t, got.Conflict)
				assert.Equal(t, save(e.want), string(got.Content))
			})
		}
	}
}

func TestProse(t *testing.T) {
	checkUnits(t, "notes.md", []unitExample{
		{"two sentences", "Sales rose 4%. Costs were flat.\n", "Sales rose 5%. Costs were flat.\n", "Sales rose 4%. Costs were up.\n", "Sales rose 5%. Costs were up.\n"},
		{"two words of a sentence", "Sales rose 4%.\n", "Sales fell 4%.\n", "Sales rose 7%.\n", refused},
		{"Japanese", "売上は増えた。費用は同じだ。\n", "売上は減った。費用は同じだ。\n", "売上は増えた。費用は高い。\n", "売上は減った。費用は高い。\n"},
		{"an edit keeps the other side's wrapping", "One two three four five six seven.\n", "One two three four five six eight.\n", "One two three\nfour five six seven.\n", "One two three\nfour five six eight.\n"},
		{"re-wrapping", "The first point is here. The second point is\nthere. The third ends it.\n", "The first point is here. The second\npoint is there. The third ends it.\n",
			"The first point is here. The second point is\nthere. The third one ends it.\n", "The first point is here. The second\npoint is there. The third one ends it.\n"},
		{"checkboxes", "- [ ] tar\n- [ ] nails\n", "- [x] tar\n- [ ] nails\n", "- [ ] tar\n- [x] nails\n", "- [x] tar\n- [x] nails\n"},
		{"a new section and a new item", "## Risks\n\n- fire\n", "## Risks\n\n- fire\n\n## Opportunities\n\n- sun\n", "## Risks\n\n- fire\n- flood\n", "## Risks\n\n- fire\n- flood\n\n## Opportunities\n\n- sun\n"},
		{"a new section and a new paragraph", "## Risks\n\nFire.\n", "## Risks\n\nFire.\n\n## Hopes\n\nSun.\n", "## Risks\n\nFire.\n\nFlood.\n", "## Risks\n\nFire.\n\nFlood.\n\n## Hopes\n\nSun.\n"},
		{"a footer and a row", "| a | b |\n|---|---|\n| x | 1 |\n", "| a | b |\n|---|---|\n| x | 1 |\n\nSource: us.\n", "| a | b |\n|---|---|\n| x | 1 |\n| y | 2 |\n", "| a | b |\n|---|---|\n| x | 1 |\n| y | 2 |\n\nSource: us.\n"},
		{"two cells", "| a | b | c |\n|---|---|---|\n| x | 1 | 2 |\n", "| a | b | c |\n|---|---|---|\n| x | 5 | 2 |\n", "| a | b | c |\n|---|---|---|\n| x | 1 | 6 |\n", "| a | b | c |\n|---|---|---|\n| x | 5 | 6 |\n"},
		{"a column and a row", "| a | b |\n|---|---|\n| x | 1 |\n", "| a | b | c |\n|---|---|---|\n| x | 1 | 2 |\n", "| a | b |\n|---|---|\n| x | 1 |\n| y | 3 |\n", "| a | b | c |\n|---|---|---|\n| x | 1 | 2 |\n| y | 3 | |\n"},
		{"one item twice", "- wood\n", "- wood\n- tar\n", "- wood\n- tar\n- nails\n", "- wood\n- tar\n- nails\n"},
		{"one item among others", "- wood\n", "- wood\n- tar\n- glue\n", "- wood\n- tar\n- nails\n", "- wood\n- tar\n- glue\n- nails\n"},
		{"an edit in a moved section", "## A\n\nOne is here.\n\n## B\n\nTwo is here.\n", "## B\n\nTwo is here.\n\n## A\n\nOne is here.\n", "## A\n\nOne is now here.\n\n## B\n\nTwo is here.\n", "## B\n\nTwo is here.\n\n## A\n\nOne is now here.\n"},
		{"an item added to a removed section", "## A\n\n- a\n\n## B\n\n- b\n", "## A\n\n- a\n", "## A\n\n- a\n\n## B\n\n- b\n- c\n", refused},
		{"an item added to an emptied list", "## A\n\n- a\n", "## A\n", "## A\n\n- a\n- b\n", "## A\n\n- b\n"},
		{"an item moved and another added", "## Todo\n- a\n- b\n## Done\n- z\n", "## Todo\n- a\n## Done\n- z\n- b\n", "## Todo\n- a\n- b\n- c\n## Done\n- z\n", "## Todo\n- a\n- c\n## Done\n- z\n- b\n"},
		{"an item moved and removed", "## Todo\n- a\n- b\n## Done\n- z\n", "## Todo\n- a\n## Done\n- z\n- b\n", "## Todo\n- a\n## Done\n- z\n", refused},
		{"a sentence added to a split paragraph", "One is here. Two is here. Three is here.\n", "One is here. Two is here.\n\nThree is here.\n", "One is here. Two is here. Three is here. Four too.\n", "One is here. Two is here.\n\nThree is here. Four too.\n"},
		{"a sentence rewritten and removed", "One is here. Sales rose a lot. End.\n", "One is here. Income grew. By much. End.\n", "One is here. End.\n", refused},
		{"entries with the same lines", "## Deploy\nstatus: ok\nby: old\n", "## Deploy\nstatus: ok\nby: ana\n\n## Deploy\nstatus: ok\nby: old\n", "## Deploy\nstatus: ok\nby: bo\n\n## Deploy\nstatus: ok\nby: old\n",
			"## Deploy\nstatus: ok\nby: ana\n\n## Deploy\nstatus: ok\nby: bo\n\n## Deploy\nstatus: ok\nby: old\n"},
		{"one new heading twice", "# Log\n", "# Log\n\n## Monday\n\n- ana\n", "# Log\n\n## Monday\n\n- bo\n", "# Log\n\n## Monday\n\n- ana\n- bo\n"},
		{"one key in front matter", "---\ntitle: x\n---\nText.\n", "---\ntitle: x\nstatus: draft\n---\nText.\n", "---\nstatus: final\ntitle: x\n---\nText.\n", refused},
		{"two keys in front matter", "---\ntitle: x\n---\nText.\n", "---\ntitle: x\na: 1\n---\nText.\n", "---\ntitle: y\nb: 2\n---\nText.\n", "---\ntitle: y\na: 1\nb: 2\n---\nText.\n"},
		{"two new front matters", "Text.\n", "---\na: 1\n---\nText.\n", "---\nb: 2\n---\nText.\n", "---\na: 1\nb: 2\n---\nText.\n"},
		{"one footnote twice", "A claim. Another.\n", "A claim.[^1] Another.\n\n[^1]: Ana.\n", "A claim. Another.[^1]\n\n[^1]: Bo.\n", refused},
		{"neighbouring lines of code", "```\na\nb\n```\n", "```\nA\nb\n```\n", "```\na\nB\n```\n", refused},
		{"distant lines of code", "```\na\nb\nc\n```\n", "```\nA\nb\nc\n```\n", "```\na\nb\nC\n```\n", "```\nA\nb\nC\n```\n"},
		{"new line ends", "- a\n- b\n", "- a\r\n- b\r\n", "- a\n- b\n- c\n- d\n", "- a\r\n- b\r\n- c\r\n- d\r\n"},
		{"two encodings", "- a\n", "- a\n- M\xfcller\n", "- a\n- Möller\n", refused},
		{"two new reports", "", "# Report\n\nSales rose.\n", "# Report\n\nSales fell.\n", refused},
		{"two new lists", "", "# Kit\n\n- tar\n", "# Kit\n\n- nails\n", "# Kit\n\n- tar\n- nails\n"},
	})
	checkUnits(t, "log/2026-03-01.md", []unitExample{
		{"two new logs", "", "# 2026-03-01\n\nAna fixed the roof.\n", "# 2026-03-01\n\nBo swept.\n", "# 2026-03-01\n\nAna fixed the roof.\n\nBo swept.\n"},
	})
}

func TestRecords(t *testing.T) {
	checkUnits(t, "run.log", []unitExample{
		{"one line twice", "batch ok\n", "batch ok\nbatch ok\n", "batch ok\nbatch ok\n", "batch ok\nbatch ok\nbatch ok\n"},
		{"two new logs", "", "batch ok\n", "batch ok\n", "batch ok\nbatch ok\n"},
		{"one correction twice", "a 1\nb 2\n", "a 1\nb 3\n", "a 1\nb 3\n", "a 1\nb 3\n"},
		{"a trimmed log", "a\nb\n", "b\n", "a\nb\nc\n", "b\nc\n"},
	})
	long := strings.Repeat("batch ok\n", 5000)
	got := Text("run.log", []byte(long), []byte(long+"batch ok\nbatch ok\n"), []byte(long+"batch ok\n"), Options{KeepBoth: defaultKeepBoth()})
	assert.Equal(t, 5003, strings.Count(string(got.Content), "batch ok\n"))
	got = Text("run.log", []byte("a\n"), []byte("a\nmine\nlater\n"), []byte("a\nmine\n"), Options{KeepBoth: defaultKeepBoth(), MayOverlap: true})
	assert.Equal(t, "a\nmine\nlater\n", string(got.Content))
}

func TestTables(t *testing.T) {
	const base = "id,name,qty\n1,tar,5\n2,nails,7\n"
	checkUnits(t, "stock.csv", []unitExample{
		{"two cells", base, "id,name,qty\n1,pitch,5\n2,nails,7\n", "id,name,qty\n1,tar,6\n2,nails,7\n", "id,name,qty\n1,pitch,6\n2,nails,7\n"},
		{"one cell", base, "id,name,qty\n1,tar,4\n2,nails,7\n", "id,name,qty\n1,tar,6\n2,nails,7\n", refused},
		{"two rows", base, base + "3,glue,1\n", base + "4,\"rope,\nlong\",2", base + "3,glue,1\n4,\"rope,\nlong\",2"},
		{"one id twice", base, base + "3,glue,1\n", "id,name,qty\n3,rope,1\n1,tar,5\n2,nails,7\n", refused},
		{"one row twice", base, base + "3,glue,1\n", base + "3,glue,1\n4,rope,2\n", base + "3,glue,1\n4,rope,2\n"},
		{"a column and a row", base, "id,unit,name,qty\n1,kg,tar,5\n2,box,nails,7\n", base + "3,glue,1\n", "id,unit,name,qty\n1,kg,tar,5\n2,box,nails,7\n3,,glue,1\n"},
		{"two columns", base, "id,name,qty,a\n1,tar,5,x\n2,nails,7,y\n", "id,name,qty,b\n1,tar,5,p\n2,nails,7,q\n", "id,name,qty,a,b\n1,tar,5,x,p\n2,nails,7,y,q\n"},
		{"a removed column and a row", base, "id,name\n1,tar\n2,nails\n", base + "3,glue,1\n", refused},
		{"swapped columns and a row", base, "id,qty,name\n1,5,tar\n2,7,nails\n", base + "3,glue,1\n", "id,qty,name\n1,5,tar\n2,7,nails\n3,1,glue\n"},
		{"a sort and an edit", base, "id,name,qty\n2,nails,7\n1,tar,5\n", "id,name,qty\n1,tar,6\n2,nails,7\n", "id,name,qty\n2,nails,7\n1,tar,6\n"},
		{"an edit of a removed row", base, "id,name,qty\n2,nails,7\n", "id,name,qty\n1,tar,6\n2,nails,7\n", refused},
		{"another separator", base, "id;name;qty\n1;tar;5\n2;nails;7\n", base + "3,a;b,1\n", "id;name;qty\n1;tar;5\n2;nails;7\n3;\"a;b\";1\n"},
		{"a total and a row", base, base + "Total,,12\n", base + "3,glue,1\n", base + "3,glue,1\nTotal,,12\n"},
		{"two new files", "", "id,name\n1,tar\n", "id,name\n2,glue\n", "id,name\n1,tar\n2,glue\n"},
	})
	wide := func(text string) []byte {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
		return encoded
	}
	got := Text("a.tsv", wide("id\tname\r\n"), wide("id\tname\r\n1\tMüller\r\n"), wide("id\tname\r\n2\tŁoś\r\n"), Options{})
	assert.Equal(t, wide("id\tname\r\n1\tMüller\r\n2\tŁoś\r\n"), got.Content)
}

func TestData(t *testing.T) {
	checkUnits(t, "a.json", []unitExample{
		{"minified", `{"a":1,"b":2.50}`, `{"a":3,"b":2.50,"c":1}`, `{"b":2.50,"a":1,"d":[1]}`, `{"b":2.50,"a":3,"d":[1],"c":1}`},
		{"one key twice", "{\n  \"a\": 1\n}\n", "{\n  \"limit\": 1,\n  \"a\": 1\n}\n", "{\n  \"a\": 1,\n  \"limit\": 2\n}\n", refused},
		{"one list", "[\n  \"a\"\n]\n", "[\n  \"a\",\n  \"b\"\n]\n", "[\n  \"a\",\n  \"c\"\n]\n", "[\n  \"a\",\n  \"b\",\n  \"c\"\n]\n"},
		{"an empty list", `{"a": []}`, `{"a": ["x"]}`, `{"a": ["y"]}`, `{"a": ["x", "y"]}`},
		{"an emptied list", `{"a": ["x", "y"]}`, `{"a": ["x"]}`, `{"a": ["y"]}`, `{"a": []}`},
		{"two coordinates", `{"at": [1, 2]}`, `{"at": [5, 2]}`, `{"at": [1, 6]}`, refused},
		{"one id twice", `[{"id": 1}]`, `[{"id": 1}, {"id": 2, "a": 1}]`, `[{"id": 1}, {"id": 2, "b": 1}]`, refused},
		{"a value becomes a map", `{"a": 1, "b": 1}`, `{"a": {"x": 1}, "b": 1}`, `{"a": 1, "b": 2}`, `{"a": {"x": 1}, "b": 2}`},
		{"a key added to a removed map", `{"a": {"x": 1}, "b": 1}`, `{"b": 1}`, `{"a": {"x": 1, "y": 2}, "b": 1}`, refused},
	})
	checkUnits(t, "a.yaml", []unitExample{
		{"neighbouring keys", "a: 1 # one\nb: 2\n", "a: 3 # one\nb: 2\n", "a: 1 # one\n# Why.\nb: 4\n", "a: 3 # one\n# Why.\nb: 4\n"},
		{"one key twice", "a: 1\n", "status: x\na: 1\n", "a: 1\nstatus: y\n", refused},
		{"one list", "l:\n  - a\nz: 1\n", "l:\n  - a\n  - b\nz: 1\n", "l:\n  - a\n  - c\nz: 1\n", "l:\n  - a\n  - b\n  - c\nz: 1\n"},
		{"a nested key and an outer one", "a:\n  x: 1\n", "a:\n  x: 1\nb: 2\n", "a:\n  x: 1\n  y: 2\n", "a:\n  x: 1\n  y: 2\nb: 2\n"},
		{"new indentation", "a:\n  x: 1\n", "a:\n    x: 1\n", "a:\n  x: 1\n  y: 2\n", refused},
	})
	checkUnits(t, "a.toml", []unitExample{
		{"a table and a key", "[a]\nx = 1\n", "[a]\nx = 1\n\n[b]\ny = 1\n", "[a]\nx = 1\nz = 2\n", "[a]\nx = 1\nz = 2\n\n[b]\ny = 1\n"},
		{"a table and a top key", "x = 1\n", "x = 1\n\n[b]\ny = 1\n", "x = 1\nz = 2\n", "x = 1\nz = 2\n\n[b]\ny = 1\n"},
		{"one key in two spellings", "x = 1\n", "x = 1\n\n[b]\ny = 1\n", "x = 1\nb.y = 2\n", refused},
	})
}

func TestNotebooks(t *testing.T) {
	cell := func(id, source, count, outputs string) string {
		return `{"cell_type": "code", "execution_count": ` + count + `, "id": "` + id + `", "metadata": {}, "outputs": [` + outputs + `], "source": [` + source + `]}`
	}
	book := func(cells ...string) string {
		return `{"cells": [` + strings.Join(cells, ",\n") + `], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}`
	}
	a, b := cell("a", `"x\n", "y\n", "z"`, "1", `"old"`), cell("b", `"w"`, "2", "")
	checkUnits(t, "a.ipynb", []unitExample{
		{"both ran", book(a, b), book(cell("a", `"x\n", "y\n", "z"`, "3", `"t"`), b), book(cell("a", `"x\n", "y\n", "z"`, "4", `"m"`), b), book(cell("a", `"x\n", "y\n", "z"`, "4", `"m"`), b)},
		{"one edited and both ran", book(a), book(cell("a", `"X\n", "y\n", "z"`, "3", `"t"`)), book(cell("a", `"x\n", "y\n", "z"`, "4", `"m"`)), book(cell("a", `"X\n", "y\n", "z"`, "3", `"t"`))},
		{"one edited and the other ran", book(a), book(cell("a", `"X\n", "y\n", "z"`, "1", `"old"`)), book(cell("a", `"x\n", "y\n", "z"`, "4", `"m"`)), book(cell("a", `"X\n", "y\n", "z"`, "null", ""))},
		{"both edited", book(a), book(cell("a", `"X\n", "y\n", "z"`, "3", `"t"`)), book(cell("a", `"x\n", "y\n", "Z"`, "4", `"m"`)), book(cell("a", `"X\n", "y\n", "Z"`, "null", ""))},
		{"a removed cell ran", book(a, b), book(b), book(cell("a", `"x\n", "y\n", "z"`, "4", `"m"`), b), book(b)},
		{"two new cells", book(a), book(a, b), book(a, cell("c", `"v"`, "2", "")), book(a, b, cell("c", `"v"`, "2", ""))},
	})
}

func TestAConflictIsAsSmallAsItsCause(t *testing.T) {
	text := func(first, second, third string) []byte {
		return []byte("# Plan\n\n## Sales\n\nWe " + first + " hard. Sales " + second + " this year. It " + third + " well.\n")
	}
	got := Text("a.md", text("work", "rose", "went"), text("try", "fell", "went"), text("work", "doubled", "ended"), Options{})
	assert.Equal(t, []Place{{Line: 5, Within: "Plan > Sales", Base: "Sales rose this year.", Mine: "Sales doubled this year.", Theirs: "Sales fell this year."}}, got.Places)
	assert.Equal(t, string(text("try", "doubled", "ended")), string(got.Mine))
	assert.Equal(t, string(text("try", "fell", "ended")), string(got.Theirs))
}

func TestInsertionsAtOnePlaceAreReported(t *testing.T) {
	base, theirs, mine := []byte("- a\n"), []byte("- a\n- b\n"), []byte("- a\n- c\n")
	assert.True(t, Text("a.md", base, theirs, mine, Options{KeepBoth: defaultKeepBoth()}).KeptBoth)
	assert.False(t, Text("a.md", base, []byte("- b\n- a\n"), mine, Options{KeepBoth: defaultKeepBoth()}).KeptBoth)
	assert.Equal(t, BothEdited, Text("a.md", base, theirs, mine, Options{}).Conflict)
}

func TestRowsAddedToATableTooLargeToParse(t *testing.T) {
	var table strings.Builder
	table.WriteString("id,note,a,b,c,d,e,f,g,h\n")
	for id := range content.MaxUnits / 10 {
		fmt.Fprintf(&table, "%d,\"two\nlines\",1,2,3,4,5,6,7,8\n", id)
	}
	base, theirs, mine := table.String(), "900001,theirs,1,2,3,4,5,6,7,8\n", "900002,mine,1,2,3,4,5,6,7,8\n"
	got := Text("t.csv", []byte(base), []byte(base+theirs), []byte(base+mine), Options{})
	assert.Empty(t, got.Conflict)
	assert.True(t, got.KeptBoth && string(got.Content) == base+theirs+mine)

	oneIDTwice := Text("t.csv", []byte(base), []byte(base+theirs), []byte(base+strings.Replace(mine, "2", "1", 1)), Options{})
	assert.NotEmpty(t, oneIDTwice.Conflict)
}

func TestAFileOfVeryManyLinesMergesOnlyNearbyChanges(t *testing.T) {
	base := strings.Repeat("a\n", maxLines+1)
	assert.True(t, string(Text("a.log", []byte(base), []byte(base+"b\n"), []byte(base+"c\n"), Options{KeepBoth: defaultKeepBoth()}).Content) == base+"b\nc\n")
	assert.Equal(t, Binary, Text("a.log", []byte(base), []byte("b\n"+base), []byte(base+"c\n"), Options{}).Conflict)

	marked, places := newMarkers(Options{}, "\n").everyDifference([]byte(base+"b\n"+base), []byte(base+"c\n"+base))
	assert.Equal(t, []Place{{Line: maxLines + 2, Theirs: "b", Mine: "c"}}, places)
	assert.True(t, string(marked) == base+"<<<<<<< mine\nc\n=======\nb\n>>>>>>> theirs\n"+base)
}
