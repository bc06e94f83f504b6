package provenance

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestUndoNamesAValueThatWasConverted(t *testing.T) {
	const before, after = "item,price,stock\ntar,5,1\nglue,7,2\n", "item,price,stock\ntar,6,1\nglue,7,2\n"
	const cents = "item,cents,stock\ntar,600,1\nglue,700,2\n"
	for _, c := range []struct {
		name, path string
		texts      []string
		// want is empty if the value is out of reach.
		want string
	}{
		{"at once", "a.csv", []string{before, after, cents}, ""},
		{"in two steps", "a.csv", []string{before, after, "item,price,cents,stock\ntar,6,600,1\nglue,7,700,2\n", cents}, ""},
		{"a setting", "a.yaml", []string{"a: 1\nwait: 5\n", "a: 1\nwait: 6\n", "a: 1\nwait_ms: 6000\n"}, ""},
		{"another setting", "a.yaml", []string{"a: 1\nwait: 5\n", "a: 1\nwait: 6\n", "a: 1\nb: 2\n"}, "a: 1\nb: 2\n"},
		{"only renamed", "a.csv", []string{before, after, "item,cost,stock\ntar,6,1\nglue,7,2\n"}, "item,cost,stock\ntar,5,1\nglue,7,2\n"},
		{"only removed", "a.csv", []string{before, after, "item,stock\ntar,1\nglue,2\n"}, "item,stock\ntar,1\nglue,2\n"},
		{"swapped names", "a.csv", []string{before, after, "item,stock,price\ntar,6,1\nglue,7,2\n"}, "item,stock,price\ntar,5,1\nglue,7,2\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var steps []Step
			for i, text := range c.texts {
				steps = append(steps, stepOf(i, text))
			}

			got, err := Undo(File{Path: c.path, Steps: steps}, []int{1})

			require.NoError(t, err)
			require.Equal(t, c.want, string(got.Content))
			if c.want == "" {
				require.Equal(t, OutOfReach, got.Conflict)
				require.Contains(t, got.Places[0].Theirs, "600")
			}
		})
	}
}
