package merge

import (
	"fmt"
	"strings"
	"testing"
)

// changed replaces the first occurrence of each old text in a list of old and new.
func changed(text string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return text
}

func TestAnEditNeverLandsInAnotherEntry(t *testing.T) {
	var examples []unitExample
	for _, form := range []string{
		"Order %d\nstatus: %s\n", "order: %d\nstatus: %s\n", "Order %d\nowner: ana\nstatus: %s\n", "- Order %d\n- status: %s\n",
		"**Order %d**\n\nIt is %s for now.\n", "Order %d is here. It is %s for now.\n",
	} {
		base, closed, added := fmt.Sprintf(form, 17, "open"), fmt.Sprintf(form, 17, "lost"), fmt.Sprintf(form, 18, "open")
		for _, theirs := range []string{closed + added, closed + "\n" + added, added + "\n" + closed} {
			examples = append(examples, unitExample{theirs, base, theirs, changed(base, "open", "done"), refused})
		}
	}
	checkUnits(t, "orders.md", append(examples, []unitExample{
		{"another heading's number", "## Order 17\n\n- [ ] paid\n", "## Order 18\n\n- [ ] paid\n", "## Order 17\n\n- [x] paid\n", refused},
		{"another section number", "## 2.1 Costs\n\n- [ ] paid\n", "## 2.2 Costs\n\n- [ ] paid\n", "## 2.1 Costs\n\n- [x] paid\n", "## 2.2 Costs\n\n- [x] paid\n"},
		{"a new entry above", "Order 17\nstatus: open\n", "Order 18\nstatus: lost\n\nOrder 17\nstatus: open\n", "Order 17\nstatus: done\n", "Order 18\nstatus: lost\n\nOrder 17\nstatus: done\n"},
	}...))
	const ranking = "rank,name,score,note\n1,ana,9,\n2,bo,8,\n"
	checkUnits(t, "league.csv", []unitExample{
		{"a new ranking", ranking, "rank,name,score,note\n1,bo,12,\n2,ana,10,\n", changed(ranking, "9,", "9,hurt"), refused},
		{"a corrected name", ranking, changed(ranking, "ana", "anna"), changed(ranking, "9,", "9,hurt"), changed(ranking, "ana,9,", "anna,9,hurt")},
	})
}

func TestMarksInsideASentenceDoNotEndIt(t *testing.T) {
	var examples []unitExample
	for _, text := range []string{
		"Sales rose (really! Ask Bo) by 4%.\n", "Sales rose (see the\nnote. It is short) by 4%.\n", "Sales rose, says \"Why Now? A Study\", by 4%.\n",
		"Sales rose by Rs. 4 in May.\n", "Sales rose for\u00a0Dr.\u00a0Li by 4%.\n", "Sales rose... 4% in all.\n", "Es rose im 2. Halbjahr um 4%.\n", "roseは「すごい！」と言われ4%増えた。\n",
		"- Sales rose across the whole region\n  by 4%\n", "Note: sales rose across the whole of the region and the\nresult was: a change of 4%.\n",
	} {
		examples = append(examples, unitExample{text, text, changed(text, "rose", "fell"), changed(text, "4", "7"), refused})
	}
	for _, text := range []string{
		"Sales rose.[1][2] Costs are 4.\n", "Sales rose. iPhone costs are 4.\n", "Sales rose (a lot.) Costs are 4.\n", "(Sales rose. Costs are 4.)\n", "Sales rose.\u00a0 Costs are 4.\n",
		"Bo said \"Sales rose!\" Costs are 4.\n", "Bo said \"Sales rose. Costs are 4.\"\n",
	} {
		examples = append(examples, unitExample{text, text, changed(text, "rose", "fell"), changed(text, "4", "7"), changed(text, "rose", "fell", "4", "7")})
	}
	checkUnits(t, "notes.md", examples)
}

func TestNothingIsSaidTwice(t *testing.T) {
	added := func(name, base, theirs, mine, want string) unitExample {
		if want != refused {
			want = base + want
		}
		return unitExample{name, base, base + theirs, base + mine, want}
	}
	checkUnits(t, "a.md", []unitExample{
		added("a task, ticked and not", "- wood\n", "- [ ] tar\n", "- [x] tar\n", refused),
		added("a field", "- Owner: bo\n- Due: May\n", "- Status: ok\n", "- Status: bad\n", refused),
		added("an item with a label", "- wood: 1\n", "- tar: 2\n- glue: 1\n", "- nails: 3\n- tar: 2\n", "- nails: 3\n- tar: 2\n- glue: 1\n"),
		{"front matter that does not parse", "---\ntitle: A: b\nday: 1\n---\n", "---\ns: a\ntitle: A: b\nday: 1\n---\n", "---\ntitle: A: b\nday: 1\ns: b\n---\n", refused},
		{"front matter that ends in dots", "---\nt: x\n...\nText.\n", "---\ns: a\nt: x\n...\nText.\n", "---\nt: x\ns: b\n...\nText.\n", refused},
		{"a setting in a fence", "```\na: 1\n```\n", "```\na: 1\ns: x\n```\n", "```\na: 1\ns: y\n```\n", refused},
	})
	checkUnits(t, "a.csv", []unitExample{
		added("an id in the second column", "day,order_id\nMon,A1\nMon,A2\n", "Tue,A3\n", "Wed,A3\n", refused),
		added("a code in the second column", "day,ticket\nMon,T-1\nMon,T-2\n", "Tue,T-3\n", "Wed,T-3\n", refused),
		added("a reference", "day,user_id\nMon,A1\nMon,A1\n", "Tue,A3\n", "Wed,A3\n", "Tue,A3\nWed,A3\n"),
	})
	const commented = "{\n  // Why.\n  \"a\": {\n    \"x\": 1\n  },\n  \"b\": 2\n}\n"
	first := changed(commented, "  //", "  \"limit\": 1,\n  //")
	checkUnits(t, "a.json", []unitExample{
		{"a named id", `[{"user_id":1}]`, `[{"user_id":1},{"user_id":2,"v":1}]`, `[{"user_id":1},{"user_id":2,"v":2}]`, refused},
		{"a key among comments", commented, first, changed(commented, `  "b"`, "  \"limit\": 2,\n  \"b\""), refused},
		{"a key in two maps", commented, first, changed(commented, `    "x"`, "    \"limit\": 2,\n    \"x\""), changed(first, `    "x"`, "    \"limit\": 2,\n    \"x\"")},
	})
	const template = "a: {{ x }} y\nl:\n- n: 1\n  v: 1\n"
	checkUnits(t, "a.yaml", []unitExample{
		{"a key in a template", template, "s: 1\n" + template, template + "s: 2\n", refused},
		{"an element in a template", template, "s: 1\n" + template, template + "- n: 2\n  v: 2\n", "s: 1\n" + template + "- n: 2\n  v: 2\n"},
	})
}

func TestAnElementThatBothAddStaysWithWhatItFollows(t *testing.T) {
	checkUnits(t, "a.json", []unitExample{
		{"a set", `["a"]`, `["a","glue","tar"]`, `["a","nails","tar"]`, `["a","glue","nails","tar"]`},
		{"options", `["-v"]`, `["-v","--env","prod"]`, `["-v","--tier","prod"]`, `["-v","--env","prod","--tier","prod"]`},
		{"commands", `["a"]`, `["a","cd x","make"]`, `["a","cd y","make"]`, refused},
		{"messages", `[{"q":"hi"}]`, `[{"q":"hi"},{"q":"A?"},{"a":"yes"}]`, `[{"q":"hi"},{"q":"B?"},{"a":"yes"}]`, refused},
	})
}

func TestAnInsertionStaysAboveANewPart(t *testing.T) {
	var examples []unitExample
	for _, part := range []string{"\n**Hopes**\n\nSun.\n", "\n---\nA footer.\n", "\n<details>\n\nHidden.\n\n</details>\n"} {
		examples = append(examples, unitExample{part, "Fire.\n", "Fire.\n" + part, "Fire.\n\nFlood.\n", "Fire.\n\nFlood.\n" + part})
	}
	checkUnits(t, "a.md", append(examples,
		unitExample{"two entries under rules", "One.\n", "One.\n\n---\n\nTwo.\n", "One.\n\n---\n\nSix.\n", "One.\n\n---\n\nTwo.\n\n---\n\nSix.\n"}))
	examples = nil
	for _, footer := range []string{"Summe,5\n", "Source: us\n", "Total,5\nAverage,5\n"} {
		examples = append(examples, unitExample{footer, "id,v\n1,5\n", "id,v\n1,5\n" + footer, "id,v\n1,5\n2,6\n", "id,v\n1,5\n2,6\n" + footer})
	}
	checkUnits(t, "a.csv", examples)
}

func TestTwoDraftsAreNotJoined(t *testing.T) {
	for _, path := range []string{"report-2026-03-01.md", "reports/2026-03-01.md", "history-of-rome.md"} {
		checkUnits(t, path, []unitExample{{path, "", "# Rome\n\nIt rose.\n", "# Rome\n\nIt fell.\n", refused}})
	}
	checkUnits(t, "a.md", []unitExample{
		{"steps", "", "# Install\n\n1. apt\n2. run\n", "# Install\n\n1. brew\n2. start\n", refused},
		{"figures", "", "# Result\n\n- Revenue: 4\n", "# Result\n\n- Revenue: 5\n", refused},
	})
}

func TestAReformattedFileKeepsItsFinalLineEnd(t *testing.T) {
	checkUnits(t, "a.json", []unitExample{{"pretty", `{"a":["x"]}`, "{\"a\": [\"x\"]}\n", `{"a":["x","y"]}`, "{\"a\": [\"x\",\"y\"]}\n"}})
}
