package data_test

import (
	"testing"

	"bothy.example/bothy/internal/content/format/data"
)

func notebookOutlines() [][2]string {
	return [][2]string{
		{`{"cells":[]}`, `{cells[]}`},
		{
			`{"cells":[{"id":"a","execution_count":1,"metadata":{"execution":{"t":1},"tags":[]},"outputs":[{}],"source":["x\n","y"]}]}`,
			`{cells[acell{<"id":"a"> o<"execution_count":1> metadata{o<"execution":{"t":1}> tags[]} o<"outputs":[{}]> sourcecode[l<"x\n"> l<"y">]}]}`,
		},
		{
			`{"cells":[{"source":"x"}],"metadata":{"kernelspec":{"display_name":"P","name":"p"},"language_info":{}}}`,
			`{cells[cell{<"source":"x">}] metadata{kernelspec{o<"display_name":"P"> <"name":"p">} o<"language_info":{}>}}`,
		},
	}
}

func TestNotebookOutline(t *testing.T) { checkOutlines(t, data.Notebook, notebookOutlines()) }

func TestRunningANotebookChangesNoSum(t *testing.T) {
	checkMeanings(t, data.Notebook, [][]string{
		{
			`{"cells":[{"execution_count":null,"metadata":{},"outputs":[],"source":["x"]}],"metadata":{}}`,
			`{"cells":[{"execution_count":3,"metadata":{"ExecuteTime":{}},"outputs":[{"text":"1"}],"source":["x"]}],"metadata":{"widgets":{}}}`,
		},
		{`{"cells":[{"execution_count":null,"metadata":{},"outputs":[],"source":["y"]}],"metadata":{}}`},
	})
}

func TestNotebookRefusals(t *testing.T) {
	checkRefused(t, data.Notebook, []string{
		`{`, `[]`, `{"worksheets":[]}`, `{"cells":{}}`, `{"cells":["x"]}`, `{"cells":[{"source":[1]}]}`, `{"cells":[{"source":{}}]}`,
		`{"cells":[{"id":"a"},{},{"id":"a"}]}`,
	})
}

func FuzzNotebook(f *testing.F) { fuzzAdapter(f, data.Notebook, notebookOutlines()) }
