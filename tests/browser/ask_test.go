package browser

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/tests/harness"
)

func TestAQuestionLeadsToItsQuoteOnTheCitedPage(t *testing.T) {
	t.Parallel()
	model := harness.NewModel(t)
	w := newWorkspaceOn(t, harness.Options{Flags: model.Flags})
	put(w.mira, "Add a budget", files{"budget.xlsx": workbook(t, 14)})
	w.mira.Do("GET", api+"/manifest?wait=60", nil)
	row := string(w.mira.Do("GET", api+"/text?path=budget.xlsx&pages=12", nil).Body)
	quote := strings.TrimSpace(row[strings.LastIndex(row, ": ")+1:])
	model.Will(harness.Calls("done", `{"places": [{"path": "budget.xlsx", "page": 12}]}`),
		harness.Says(`{"answer": "<b>It is there.</b>", "citations": [{"path": "budget.xlsx", "page": 12, "quote": "`+quote+`"}, {"path": "budget.xlsx", "page": 11, "quote": "`+quote+`"}]}`))

	w.open(pages + "search?mode=ask&q=Where")
	w.see("<b>It is there.</b>", "1 quote that the files do not have")
	w.screenshot("answer")
	w.click("budget.xlsx, page 12")
	w.see("From page 12")
	assert.Equal(t, quote, await[string](w.tab, `document.querySelector("mark")?.textContent`))
	w.screenshot("cited")
}
