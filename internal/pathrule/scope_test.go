package pathrule_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/pathrule"
)

func TestAScopeShowsItsPathsAndTheIgnoreFilesAbove(t *testing.T) {
	scope := pathrule.NewScope([]string{"clients/acme/2026", "clients/acme b", "clients/acme", "brief.md"})
	assert.Equal(t, []string{"brief.md", "clients/acme", "clients/acme b"}, scope.Paths())
	for path, want := range map[string][2]bool{
		"clients/acme/plan.md":      {true, true},
		"clients/acme":              {true, true},
		"clients/.gitignore":        {false, true},
		".gitignore":                {false, true},
		"":                          {},
		"clients":                   {},
		"clients/acme2":             {},
		"clients/Acme/plan.md":      {},
		"clients/globex/.gitignore": {},
		".gitattributes":            {},
	} {
		assert.Equal(t, want, [2]bool{scope.Covers(path), scope.Shows(path)}, path)
	}
	assert.Equal(t, []string{"clients/.gitignore", "clients/acme", "clients/acme b"}, scope.Below("clients"))
	assert.True(t, pathrule.NewScope(nil).Shows("anything"))
}
