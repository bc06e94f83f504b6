package limits_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/lfs"
)

// Any text file may grow this large under the default contract, so whatever its lines, it must fit in the documented memory.
func TestTheLargestTextIsMergedWithinTheMemory(t *testing.T) {
	onlyLong(t)
	for path, line := range map[string]func(int) string{
		"run.log":   func(i int) string { return fmt.Sprintf("Step %d went as planned.\n", i) },
		"notes.md":  func(i int) string { return fmt.Sprintf("- Step %d went well. Nothing is left.\n", i) },
		"table.csv": func(i int) string { return fmt.Sprintf("%d,Step %d,done\n", i, i) },
		"ids.txt":   func(i int) string { return fmt.Sprintf("%016d\n", i) },
		"short.log": func(i int) string { return fmt.Sprintf("%d\n", i%7) },
	} {
		t.Run(path, func(t *testing.T) {
			c := newCapped(t)
			var lines strings.Builder
			for i := 0; lines.Len() < lfs.MaxTextSize-1000; i++ {
				lines.WriteString(line(i))
			}
			text := lines.String()
			put := func(base int, text string) int {
				return c.call(http.MethodPut, fmt.Sprintf("%s/file?on_stale=replay&base=%d&path=%s", routes, base, path), text).Status
			}
			require.Equal(t, http.StatusOK, put(0, line(0)))
			require.Equal(t, http.StatusOK, put(1, text))
			require.Equal(t, http.StatusOK, put(2, text+line(9_000_001)))
			require.Equal(t, http.StatusOK, put(2, text+line(9_000_002)))
			assert.True(t, string(c.call(http.MethodGet, routes+"/file?path="+path, nil).Body) == text+line(9_000_001)+line(9_000_002))

			// A change at each end leaves nothing to cut off, so the whole file is compared.
			assert.Contains(t, []int{http.StatusOK, http.StatusConflict}, put(2, line(9_000_003)+text+line(9_000_004)))
			c.call(http.MethodGet, routes+"/diff?from=2", nil).Want(http.StatusOK)
			assert.Contains(t, []int{http.StatusOK, http.StatusBadRequest}, c.call(http.MethodGet, routes+"/blame?path="+path, nil).Status)
			reverted := c.call(http.MethodPost, routes+"/revert", `{"version": 3}`)
			assert.Contains(t, []int{http.StatusOK, http.StatusConflict}, reverted.Status)
			c.requireStillServing()
		})
	}
}
