package write_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func TestAnAmbiguousUndoListsTheUsersAndNamesNoFlag(t *testing.T) {
	c := NewCell(t)
	anns, bobs := c.AsRun("night"), c.AsRun("night")
	bobs.Grant.Actor.User = "bob"
	bobs.Land(Put("b.md", "1"))
	anns.Land(Put("a.md", "1"))

	_, err := c.Undo(c.Ctx(), c.Grant, "", models.UndoRequest{Run: "night"})

	require.Equal(t, []string{"ann", "bob"}, Refused(t, err, problem.InvalidRequest).Users)
	require.NotContains(t, problem.From(err).Hint, "--")
}
