package formula

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/worker/internal/workbook/axis"
)

func TestShift(t *testing.T) {
	// In Data, row 2 is deleted and two rows are inserted before row 4. In Own, a column is inserted before B.
	m := Mapping{
		"DATA": {Name: "Q1's", Rows: axis.NewMap([]int{0, axis.Gone, 1, 4}, 1)},
		"OWN":  {Name: "Own", Columns: axis.NewMap([]int{0, 2}, 1)},
		"OLD":  {},
	}
	for before, after := range map[string]string{
		`SUM(A1:$B$9) & "B2" & LOG10(B2)`:     `SUM(A1:$C$9) & "B2" & LOG10(C2)`,
		"data!A2:A4+'Data'!A2+Data!A:A":       "'Q1''s'!A2:A5+#REF!+'Q1''s'!A:A",
		"SUM(Data!3:9,Data!A3:A1048576)":      "SUM('Q1''s'!2:10,'Q1''s'!A2:A1048576)",
		"Old!A1+Unknown!B1+[1]Data!A4":        "#REF!+Unknown!B1+[1]Data!A4",
		"T[[#This Row],[B2]]+B2x+1E5+_B2+B:B": "T[[#This Row],[B2]]+B2x+1E5+_B2+C:C",
		"SUM(Data:Own!B4)+Data!rate":          "SUM('Q1''s:Own'!B4)+'Q1''s'!rate",
	} {
		shifted, _ := Parse(before).Shift("Own", m)
		assert.Equal(t, after, shifted.String())
	}
}

func TestMeaning(t *testing.T) {
	assert.Equal(t, Parse(`IF('s'!a1 > .50, TRUE, _xlfn.concat("a"))`).Meaning(), Parse(`IF(S!A1>0.5,TRUE(),CONCAT("a"))`).Meaning())
	for a, b := range map[string]string{`"a"`: `"A"`, "A1": "$A1", "A1:B2 B1": "A1:B2B1", "S!A1": "T!A1"} {
		assert.NotEqual(t, Parse(a).Meaning(), Parse(b).Meaning())
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`SUM('a''b'!$A$1:B2,T[[x]],"q",#REF!A1,[1]S!A:A,1.5E+3)`)
	f.Fuzz(func(t *testing.T, text string) {
		parsed := Parse(text)
		assert.Equal(t, len(parsed), len(parsed.Fill(1, 1)))
		assert.NotPanics(t, func() { _, _ = FromTyped(parsed.Meaning()) })
	})
}
