package phrase

import (
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/office"
)

// KeptBoth explains the kept_both list of a write.
const KeptBoth = "you both inserted at one place, and both insertions were kept, theirs first"

const (
	// placesShown and placeRunes keep a conflict short. JSON has the rest.
	placesShown = 5
	placeRunes  = 200
	// contextRunes is how much is shown of a long start that the sides have in common.
	contextRunes = 30
)

// placeWords are the formats of a place's line number, and of its base, mine and theirs.
type placeWords struct{ line, sides string }

func mergeWords() placeWords {
	return placeWords{"line %d of theirs", "\n      base:   %s\n      yours:  %s\n      theirs: %s"}
}

// ConflictLine says what is in conflict, where, and with whom. Each place takes further lines.
func ConflictLine(conflict models.PathConflict) string { return mergeWords().conflict(conflict) }

// RollbackConflictLine is ConflictLine for an undo or a revert, whose base is the text to take back.
func RollbackConflictLine(conflict models.PathConflict) string {
	return placeWords{"line %d", "\n      before:  %[2]s\n      to undo: %[1]s\n      now:     %[3]s"}.conflict(conflict)
}

func (w placeWords) conflict(conflict models.PathConflict) string {
	line := conflict.Message
	if by := conflict.ChangedBy; by != nil && (len(conflict.Places) == 0 || conflict.Places[0].ChangedBy == nil) {
		line += fmt.Sprintf("; last changed in version %d by %s", by.Version, Who(by.User, by.Agent, by.Run))
	}
	places := slices.Clone(conflict.Places)
	if !TakesChoices(conflict) {
		for i := range places {
			places[i].ID = ""
		}
	}
	return line + w.places(places, conflict.MorePlaces)
}

// TakesChoices reports whether to offer a conflict's ids. A command or a tool settles a text's conflict by editing it.
func TakesChoices(conflict models.PathConflict) bool {
	return len(conflict.Places) > 0 && conflict.Places[0].ID != "" && office.KindOf(conflict.Path).Merges()
}

// PlaceLines describes the places of a conflict, to follow its first line. more counts the places that are not in the list.
func PlaceLines(places []models.ConflictPlace, more int) string {
	return mergeWords().places(places, more)
}

func (w placeWords) places(places []models.ConflictPlace, more int) string {
	var text strings.Builder
	shown := places[:min(len(places), placesShown)]
	for _, place := range shown {
		switch within := excerpt([]rune(place.Within), 0); {
		case place.ID != "":
			fmt.Fprintf(&text, "\n    %s (id %s)", within, Line(place.ID))
		case place.Line == 0:
			text.WriteString("\n    " + within)
		case place.Within != "":
			fmt.Fprintf(&text, "\n    "+w.line+", in %s", place.Line, within)
		default:
			fmt.Fprintf(&text, "\n    "+w.line, place.Line)
		}
		if by := place.ChangedBy; by != nil {
			fmt.Fprintf(&text, ", changed in version %d by %s", by.Version, Line(Who(by.User, by.Agent, by.Run)))
		}
		mine, theirs := []rune(strings.TrimSpace(place.Mine)), []rune(strings.TrimSpace(place.Theirs))
		base := []rune(strings.TrimSpace(place.Base))
		skip := runesToSkip(base, mine, theirs)
		fmt.Fprintf(&text, w.sides, excerpt(base, skip), excerpt(mine, skip), excerpt(theirs, skip))
	}
	if more += len(places) - len(shown); more > 0 {
		fmt.Fprintf(&text, "\n    and %s", Count(more, "more place"))
	}
	return text.String()
}

// runesToSkip returns where excerpts must start to show the first difference between long texts.
func runesToSkip(texts ...[]rune) int {
	longest := slices.MaxFunc(texts, func(a, b []rune) int { return len(a) - len(b) })
	if len(longest) <= placeRunes {
		return 0
	}
	common := len(longest)
	for _, text := range texts {
		n := 0
		for n < len(text) && text[n] == longest[n] {
			n++
		}
		if len(text) > 0 {
			common = min(common, n)
		}
	}
	return max(0, common-contextRunes)
}

// excerpt returns one line of a text, from the rune at skip.
func excerpt(text []rune, skip int) string {
	if len(text) == 0 {
		return "(nothing)"
	}
	end := min(len(text), skip+placeRunes)
	line := Line(string(text[skip:end]))
	if skip > 0 {
		line = "…" + line
	}
	if end < len(text) {
		line += "…"
	}
	return line
}
