package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

// checkAccessibility runs axe's rules, which cover WCAG 2.2 AA and its best practices, on what is shown.
func (b *tab) checkAccessibility(name string) {
	b.t.Helper()
	if loaded, _ := b.evaluate("typeof axe"); loaded == "undefined" {
		source, err := os.ReadFile(filepath.Join(testenv.ModuleRoot(b.t), "server/internal/edge/web/node_modules/axe-core/axe.min.js"))
		if err != nil {
			b.t.Run("accessibility", func(t *testing.T) { testenv.Missing(t, "axe-core", "run make node-modules") })
			return
		}
		_, err = b.evaluate(string(source) + `;""`)
		require.NoError(b.t, err)
	}
	found := await[[]string](b, `(await axe.run({ preload: false, resultTypes: ["violations"], rules: { "target-size": { enabled: true } } })).violations
		.map(({ id, nodes: [{ html, failureSummary }] }) => [id, html.slice(0, 200), failureSummary].join(" "))`)
	assert.Empty(b.t, found, name)
}
