package plan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func putKeeping(path string, start int64, middle string, end int64, whole string) models.Change {
	change := Put(path, middle)
	change.Keep = &models.Keep{Start: start, End: end, SHA256: lfs.PointerTo([]byte(whole)).OID}
	return change
}

func TestAPutThatKeepsPartOfItsBase(t *testing.T) {
	c := NewCell(t)
	base := c.Seed(Content{"a.md": "One.\nTwo.\nThree.\n", "b.bin": "\x00" + strings.Repeat("b", 200)})
	c.Land(Put("a.md", "Zero.\nOne.\nTwo.\nThree.\n"))
	c.Land(Move("a.md", "moved.md"))
	edit := putKeeping("a.md", 5, "Deux", 9, "One.\nDeux.\nThree.\n")

	for cause, change := range map[string]models.Change{
		"does not match":   putKeeping("a.md", 4, "Deux", 9, "One.\nDeux.\nThree.\n"),
		"too short":        putKeeping("a.md", 10, "", 10, ""),
		"is too short":     putKeeping("a.md", 1<<62, "", 1<<62, ""),
		"no such file":     putKeeping("moved.md", 1, "", 0, "Z"),
		"is in LFS":        putKeeping("b.bin", 1, "", 0, "v"),
		"does not go with": {Op: models.ChangeOpAppend, Path: "a.md", Text: edit.Text, Keep: edit.Keep},
	} {
		_, err := c.Replay(base, change)
		Refused(t, err, problem.InvalidRequest)
		require.ErrorContains(t, err, cause)
	}
	_, err := c.Submit(c.Ctx(), c.Grant, "", models.Submission{Changes: Changes{edit}})
	require.ErrorContains(t, err, `needs a "base"`)

	result, err := c.Replay(base, edit)
	require.NoError(t, err)
	require.Equal(t, []string{"moved.md"}, result.Merged)
	require.Equal(t, "Zero.\nOne.\nDeux.\nThree.\n", c.Files()["moved.md"])
}
