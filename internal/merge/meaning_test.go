package merge

import (
	"strings"
	"testing"
)

func TestValuesStayInTheirColumns(t *testing.T) {
	var examples []unitExample
	for _, rows := range []string{"a,59,10\nb,41,12\n", "a,y,n\nb,n,y\nc,n,n\n"} {
		for _, header := range []string{"k,lat,lon\n", "k,lat,height\n", "k,x,lon\n", "k,x,y\n", "lon,lat,k\n"} {
			const old, added = "k,lon,lat\n", "z,1,2\n"
			examples = append(examples, unitExample{header + rows, old + rows, header + rows, old + rows + added, header + rows + added})
		}
	}
	const flags = "k,p,q\na,y,n\nb,n,n\nc,n,n\nd,n,y\n"
	const moved = "k,q,p\na,n,y\nb,n,n\nc,n,n\nd,y,n\n"
	checkUnits(t, "a.csv", append(examples, unitExample{"columns that moved", flags, moved, flags + "z,1,2\n", moved + "z,2,1\n"}))
}

func TestAnyColumnWithoutRepeatsMayBeAnID(t *testing.T) {
	added := func(base, theirs, mine string, merges bool) unitExample {
		example := unitExample{base + mine, base, base + theirs, base + mine, refused}
		if merges {
			example.want = base + theirs + mine
		}
		return example
	}
	const people, logins = "name,email\nAna,ana@x.org\n", "team,login,age\nred,ana,30\nred,bo,31\nblue,cy,32\n"
	checkUnits(t, "a.csv", []unitExample{
		added(people, "Di,di@x.org\n", "Diana,di@x.org\n", false),
		added(people, "Di,di@x.org\n", "Ed,ed@x.org\n", true),
		added(people+"Ann,ana@x.org\n", "Di,di@x.org\n", "Diana,di@x.org\n", true),
		added(logins, "red,di,40\n", "blue,di,41\n", false),
		added(logins, "red,di,40\n", "red,ed,40\n", true),
	})
	checkUnits(t, "a.yaml", []unitExample{added("- n: Ana\n  to: ana@x.org\n", "- n: Di\n  to: di@x.org\n", "- n: Diana\n  to: di@x.org\n", false)})
}

func TestNothingLandsInACommentOrAQuoteUnseen(t *testing.T) {
	const list = "# Jobs\n\n- tar\n- glue\n\nEnd.\n"
	hidden, quoted := changed(list, "- tar", "<!--\n- tar", "glue\n", "glue\n-->\n"), changed(list, "- tar", "> - tar", "- glue", "> - glue")
	fenced := changed(list, "- tar", "```\n- tar", "glue\n", "glue\n```\n")
	var examples []unitExample
	for _, theirs := range []string{hidden, quoted, fenced} {
		for _, mine := range []string{changed(list, "glue\n", "glue\n- nails\n"), changed(list, "tar\n", "tar\n- nails\n")} {
			examples = append(examples, unitExample{theirs + mine, list, theirs, mine, refused}, unitExample{mine + theirs, list, mine, theirs, refused})
		}
	}
	long := "<!--\n\n" + strings.Repeat("Some old text.\n\n", 1000) + "-->\n\n- tar\n- glue\n"
	checkUnits(t, "a.md", append(examples, []unitExample{
		{"an edit", list, hidden, changed(list, "tar", "hot tar"), refused},
		{"a comment that is opened", hidden, list, changed(hidden, "tar\n", "tar\n- nails\n"), refused},
		{"a long comment that grows", long, changed(long, "-->\n\n", "") + "\n-->\n", changed(long, "tar\n", "tar\n- nails\n"), refused},
		{"an edit outside", list, hidden, changed(list, "End", "Fin"), changed(hidden, "End", "Fin")},
		{"a comment that both saw", hidden, changed(hidden, "End", "Fin"), changed(hidden, "tar\n", "tar\n- nails\n"), changed(hidden, "End", "Fin", "tar\n", "tar\n- nails\n")},
	}...))
}

func TestAnEntryWithAnotherNumberMayBeAnotherEntry(t *testing.T) {
	var examples []unitExample
	for _, base := range []string{
		"Order 17\nIt is open for now.\n", "**Order 17**\n\nIt is open for now.\n", "- Order 17\n- owner: ana\n- status: open\n",
		"- Order 17\n  - still open\n  - not paid\n", "Order 17\n\n- still open\n- not paid\n",
	} {
		examples = append(examples, unitExample{base, base, changed(base, "17", "18"), changed(base, "open", "done"), refused})
	}
	const two, items = "**Order 17**\n\nIt is new.\n\n**Order 20**\n\nIt is open.\n", "- 17 nails\n- buy 17 planks\n- open tar\n"
	checkUnits(t, "a.md", append(examples,
		unitExample{"the next entry", two, changed(two, "17", "18"), changed(two, "open", "done"), changed(two, "17", "18", "open", "done")},
		unitExample{"lines of figures", "tar 17\nglue 3\n", "tar 18\nglue 3\n", "tar 17\nglue 4\n", "tar 18\nglue 4\n"},
		unitExample{"the next item", items, changed(items, "17 p", "18 p"), changed(items, "open", "hot"), changed(items, "17 p", "18 p", "open", "hot")}))
	const list = `[{"kind":"order","name":"Order 17","status":"open"}]`
	checkUnits(t, "a.json", []unitExample{{"a later name", list, changed(list, "17", "18"), changed(list, "open", "done"), refused}})
}

func TestChangesAcrossADoubtfulSentenceEndConflict(t *testing.T) {
	var examples []unitExample
	for _, text := range []string{
		"Sales rose at Yahoo! Japan by 4%.\n", "Sales rose at Acme Mfg. Europe by 4%.\n", "Sales rose, says Cllr. Li, by 4%.\n", "Sales rose in Calif. Stores by 4%.\n",
		"Sales rose by abt. 4% in all.\n", "Sales rose  \nby 4%.\n", "Sales rose in\\\nJapan by 4%.\n", "Sales rose\nacross\nJapan by 4%.\n", "Sales rose\nby 4%\n", "- sales rose\n  by 4%\n",
	} {
		examples = append(examples, unitExample{text, text, changed(text, "rose", "fell"), changed(text, "4", "7"), refused})
	}
	for _, text := range []string{
		"Sales rose in Oslo. Costs are 4.\n", "Sales rose, says Anna. Ben has 4.\n", "Sales rose in May. Costs are 4.\n", "Sales rose! Costs are 4.\n", "sales rose\ncosts are 4\n", "Sales rose\nCosts are 4\n", "Sales: rose  \nCosts: 4\n",
		"Jinja==rose\nclick==4\n",
	} {
		examples = append(examples, unitExample{text, text, changed(text, "rose", "fell"), changed(text, "4", "7"), changed(text, "rose", "fell", "4", "7")})
	}
	checkUnits(t, "a.md", examples)
}

func TestRowsEndAlikeWhateverIsInTheirCells(t *testing.T) {
	const unix, excel = "id,note\n1,\"a\nb\"\n2,c\n", "id,note\r\n1,\"a\nb\"\r\n2,c\r\n"
	checkUnits(t, "a.csv", []unitExample{
		{"to CRLF", unix, excel, unix + "3,\"d\ne\"\n4,f\n", excel + "3,\"d\ne\"\r\n4,f\r\n"},
		{"to LF", excel, excel + "3,d\r\n4,f\r\n", unix, unix + "3,d\n4,f\n"},
	})
}

func TestAppendsToNDJSONBothStay(t *testing.T) {
	checkUnits(t, "a.ndjson", []unitExample{{"appends", "1\n", "1\n2\n", "1\n3\n", "1\n2\n3\n"}})
}

func TestBothSidesStartOneCollection(t *testing.T) {
	const empty = "jobs:\nend: 1\n"
	filled := func(lines string) string { return changed(empty, "\n", "\n"+lines) }
	checkUnits(t, "a.yaml", []unitExample{
		{"a list", empty, filled("  - tar\n"), filled("  - glue\n"), filled("  - tar\n  - glue\n")},
		{"a map", empty, filled("  a: 1\n"), filled("  b: 2\n"), filled("  a: 1\n  b: 2\n")},
		{"one key", empty, filled("  a: 1\n"), filled("  a: 2\n"), refused},
		{"one id", empty, filled("  - id: a\n    v: 1\n"), filled("  - id: a\n    v: 2\n"), refused},
		{"a list and a map", empty, filled("  - tar\n"), filled("  a: 1\n"), refused},
		{"a value that was there", "jobs: none\n", "jobs:\n  - tar\n", "jobs:\n  - glue\n", refused},
	})
	const top, first, second = "v = 1\n", "\n[[bin]]\nname = \"a\"\nn = 1\n", "\n[[bin]]\nname = \"b\"\nn = 2\n"
	checkUnits(t, "a.toml", []unitExample{
		{"two tables", top, top + first, top + second, top + first + second},
		{"one name", top, top + first, top + changed(first, "1", "2"), refused},
		{"two values", top, top + "l = [\"a\"]\n", top + "l = [\"b\"]\n", refused},
	})
}
