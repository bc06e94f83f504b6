package shell

import (
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

// KeptBoth is phrase.KeptBoth.
const KeptBoth = phrase.KeptBoth

// Safe is phrase.Safe.
func Safe(text string) string { return phrase.Safe(text) }

// Line is phrase.Line.
func Line(text string) string { return phrase.Line(text) }

// Subject is phrase.Subject.
func Subject(text string) string { return phrase.Subject(text) }

// Count is phrase.Count.
func Count[N int | int64](n N, noun string) string { return phrase.Count(n, noun) }

// Size is phrase.Size.
func Size(bytes int64) string { return phrase.Size(bytes) }

// Time is phrase.Time.
func Time(moment time.Time) string { return phrase.Time(moment) }

// Who is phrase.Who.
func Who(user, agent, run string) string { return phrase.Who(user, agent, run) }

// ConflictLine is phrase.ConflictLine.
func ConflictLine(c models.PathConflict) string { return phrase.ConflictLine(c) }

// RollbackConflictLine is phrase.RollbackConflictLine.
func RollbackConflictLine(c models.PathConflict) string { return phrase.RollbackConflictLine(c) }

// PlaceLines is phrase.PlaceLines.
func PlaceLines(places []models.ConflictPlace, more int) string {
	return phrase.PlaceLines(places, more)
}

// Allows says what an agent token may write.
func Allows(token models.Token) string {
	switch reads := strings.Join(token.ReadPaths, ", "); {
	case reads != "" && token.ReadOnly:
		return "read-only, and reads only " + reads
	case reads != "" && len(token.WritePaths) > 0:
		return "reads only " + reads + ", and writes only " + strings.Join(token.WritePaths, ", ")
	case reads != "":
		return "reads and writes only " + reads
	case token.ReadOnly:
		return "read-only"
	case len(token.WritePaths) > 0:
		return "writes only " + strings.Join(token.WritePaths, ", ")
	}
	return "reads and writes"
}
