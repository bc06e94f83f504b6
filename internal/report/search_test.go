package report

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
)

func TestEveryPagesGuessedFilesAreNamed(t *testing.T) {
	var hits Hits
	for _, path := range []string{"a.csv", "a.csv", "b.csv"} {
		hits.Unread = joinUnread(hits.Unread, models.Unread{Count: 2, Items: []models.UnreadDocument{
			{Path: "scan.pdf", Status: "no_text"}, {Path: path, Status: "not_utf8"},
		}})
	}
	assert.Equal(t, "No matches\nCould not read 1 document: scan.pdf (no_text)\n"+
		"Letters outside ASCII are a guess (Windows-1252) in 2 files, so matches may be missing: a.csv, b.csv\n"+
		"Try -i for any letter case, or explore for related passages\n", hits.Text(Terms{IgnoreCase: "-i", Explore: "explore"}))
}
