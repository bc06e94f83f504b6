package typed

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
)

func TestCell(t *testing.T) {
	for content, want := range map[string]models.CellEdit{
		"5.4%": {Value: 0.054}, "-12": {Value: -12.0}, "1e3": {Value: 1000.0}, "true": {Value: true}, "": {Value: ""}, "007": {Value: "007"}, "NaN": {Value: "NaN"},
		"'=1+1": {Value: "=1+1"}, "=1+1": {Formula: "=1+1"}, "2026-03-01": {Date: "2026-03-01"}, "+44 20 7946": {Value: "+44 20 7946"},
	} {
		got, err := Cell("", content)
		require.NoError(t, err)
		assert.Equal(t, want, got, content)
	}
	for _, content := range []string{"1,234", "3/4/2026", "$5", "1.234,5", "1e999"} {
		_, err := Cell("", content)
		assert.ErrorContains(t, err, content)
	}
}
