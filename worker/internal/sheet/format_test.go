package sheet

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNumbersReadAsDisplayed(t *testing.T) {
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	const scaled = `[>=1000000]0.0,,"M";[>=1000]0.0,"K";0`
	for _, c := range []struct {
		code  string
		value float64
		want  string
	}{
		{"General", 0.1 + 0.2, "0.3"}, {"General", 123456789012, "123456789012"}, {"", -1e-12, "-1E-12"}, {"@", 1.5, "1.5"},
		{"0", 2.5, "3"}, {"0.00", 1.005, "1.01"}, {"0.00", -0.004, "0.00"}, {"0.0", 9.96, "10.0"}, {"#.##", 0.5, ".5"},
		{"#,##0", -1234567.5, "-1,234,568"}, {"00000", 123, "00123"}, {"000-00-0000", 123456789, "123-45-6789"},
		{"0.0%", 0.1234, "12.3%"}, {`#,##0,"K"`, 12500, "13K"}, {`[$€-407] #,##0.00`, 1234.5, "€ 1,234.50"},
		{accounting, 1234.5, "$1,234.50"}, {accounting, -2, "$(2.00)"}, {accounting, 0, "$-"},
		{scaled, 2500000, "2.5M"}, {scaled, 1250, "1.3K"}, {scaled, 7, "7"}, {"0;[Red]-0", -3, "-3"}, {";;;", 1, ""},
		{"0.00E+00", 0.000999999, "1.00E-03"}, {"##0.0E+0", 12345, "12.3E+3"},
		{"# ?/?", 2.5, "2 1/2"}, {"# ??/??", 3.14159, "3 14/99"}, {"?/8", 0.75, "6/8"},
		{"yyyy-mm-dd", 59, "1900-02-28"}, {"yyyy-mm-dd", 61, "1900-03-01"}, {"yyyy-mm-dd", -1, "-1"},
		{"m/d/yy h:mm", 45355.5, "3/4/24 12:00 (2024-03-04)"}, {"mmm-yy", 45355, "Mar-24"},
		{`yyyy"年"m"月"d"日"`, 45355, "2024年3月4日 (2024-03-04)"}, {`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, 45355, "2024-03-04"},
		{"h:mm AM/PM", 0, "12:00 AM"}, {"[h]:mm:ss", 1.5, "36:00:00"}, {"mm:ss.0", 61.25 / 86400, "01:01.3"},
	} {
		assert.Equal(t, c.want, ParseFormat(c.code).Number(c.value, false), "%v as %s", c.value, c.code)
	}
	assert.Equal(t, "No. 7b", ParseFormat(`0;0;0;"No. "@`).Text("7b"))
}

func TestADisplayedNumberIsTheNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	format := ParseFormat("#,##0.000")
	for range 2000 {
		value := random.NormFloat64() * float64(int64(1)<<random.IntN(36))
		shown, err := strconv.ParseFloat(strings.ReplaceAll(format.Number(value, false), ",", ""), 64)
		require.NoError(t, err)
		require.InDelta(t, value, shown, 0.0011)
	}
}

func TestCellNames(t *testing.T) {
	assert.Equal(t, "XFD7", CellName(16383, 7))
	for column := range 16384 {
		parsed, row := ParseCell(CellName(column, 7))
		require.Equal(t, [2]int{column, 7}, [2]int{parsed, row})
	}
}

func FuzzFormat(f *testing.F) {
	for _, code := range []string{`#,##0.00;[Red](0.0E+0);"-"??;@`, `[>5]# ??/16;[h]:mm:ss.000 AM/PM`, `[$-409]d mmmmm yy`, `[`, `"`, `\`, `e+`} {
		f.Add(code, 1234.5)
	}
	f.Fuzz(func(t *testing.T, code string, value float64) {
		assert.Less(t, len(ParseFormat(code).Number(value, false)), 1<<20)
	})
}
