package work

import (
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func (p *place) conflictFailure(conflicts []checkout.Conflict) *shell.Failure {
	failure := &shell.Failure{
		Status: shell.StatusConflict, Code: bothy.CodeConflict,
		Detail: phrase.Count(len(conflicts), "conflict") + " to resolve", Hint: p.conflictHint(conflicts),
	}
	for _, conflict := range conflicts {
		failure.Lines = append(failure.Lines, p.conflictLine(conflict))
	}
	return failure
}

// conflictLine says what happened, who else was involved, and where both sides can be read.
func (p *place) conflictLine(conflict checkout.Conflict) string {
	line := p.name(conflict.Path) + ": " + p.conflictCause(conflict)
	if conflict.MovedTo != "" && conflict.Reason != checkout.Displaced {
		line += ", and you moved it to " + p.name(conflict.MovedTo)
	}
	line += credit(conflict) + phrase.PlaceLines(apiPlaces(conflict.Places), conflict.MorePlaces)
	var sides []string
	if conflict.Mine.Exists {
		sides = append(sides, "yours: "+p.word(conflict.Mine.File))
	}
	if conflict.Theirs.File != "" {
		sides = append(sides, "theirs: "+p.word(conflict.Theirs.File))
	} else if conflict.Theirs.Exists {
		sides = append(sides, "to read theirs: bothy get "+p.word(conflict.Path))
	}
	if conflict.Base.Exists {
		sides = append(sides, "base: "+p.word(conflict.Base.File))
	}
	return line + "\n    " + strings.Join(sides, "  ")
}

// credit names the other side of a conflict, unless its places have several authors.
func credit(conflict checkout.Conflict) string {
	if conflict.By == nil {
		return ""
	}
	name := phrase.Line(checkout.Credit(conflict.By))
	switch {
	case !slices.ContainsFunc(conflict.Places, func(place checkout.Place) bool { return place.By == nil || *place.By != *conflict.By }):
		return " (" + name + ")"
	case !slices.ContainsFunc(conflict.Places, func(place checkout.Place) bool { return place.By != nil }):
		return " (the file was last changed by " + name + ")"
	}
	return ""
}

func apiPlaces(places []checkout.Place) []models.ConflictPlace {
	converted := make([]models.ConflictPlace, len(places))
	for i, place := range places {
		converted[i] = models.ConflictPlace{ID: place.ID, Line: place.Line, Within: place.Within, Base: place.Base, Mine: place.Mine, Theirs: place.Theirs}
		if by := place.By; by != nil {
			converted[i].ChangedBy = &models.Author{Version: by.Version, User: by.User, Agent: by.Agent, Run: by.Run}
		}
	}
	return converted
}

func hasNamedPlaces(conflict checkout.Conflict) bool {
	return len(conflict.Places) > 0 && conflict.Places[0].ID != ""
}

func (p *place) conflictCause(conflict checkout.Conflict) string {
	if hasNamedPlaces(conflict) {
		return "your changes and theirs clash in " + phrase.Count(len(conflict.Places)+conflict.MorePlaces, "place")
	} else if conflict.Why != "" {
		return "you and they both changed it, and it cannot be merged: " + phrase.Line(conflict.Why)
	}
	switch conflict.Reason {
	case checkout.BothEdited:
		return "you and they changed the same lines"
	case checkout.InvalidJSON:
		return "your change and theirs together are not valid JSON"
	case checkout.InvalidResult:
		return "your change and theirs together would not read as either of you meant"
	case checkout.Ambiguous:
		return "it has repeated text, so your change and theirs could be merged in more than one way"
	case checkout.Encoding:
		return "your change and theirs are in different encodings"
	case checkout.BothAdded:
		return "you and they both added it"
	case checkout.Binary:
		return "you and they both changed it, and it cannot be merged"
	case checkout.FileFolder:
		return "one side has a file where the other has a folder"
	case checkout.Exists:
		return "it was already here, and was not made from the repository's"
	case checkout.Unfetched:
		return "you overwrote a pointer whose content you had not fetched"
	case checkout.EditedMeanwhile:
		return "a program wrote to the old file as bothy replaced it, or afterwards"
	case checkout.Displaced:
		return "one side changed it, and the other moved it to " + p.name(conflict.MovedTo) + " and put another file in its place"
	case checkout.StaleSave:
		return "it was saved from an older copy, and takes back their change"
	case checkout.Purged:
		return "it seems to have content that an owner has purged"
	}
	if conflict.Mine.Exists {
		return "you changed it, and they deleted it"
	}
	return "you deleted it, and they changed it"
}

// conflictHint gives the next command for each kind of conflict there is, with the first path of that kind.
func (p *place) conflictHint(conflicts []checkout.Conflict) string {
	var formats, hints []string
	for _, conflict := range conflicts {
		format := "Keep yours with --mine, or take theirs: bothy resolve --theirs %s"
		switch {
		case conflict.Reason == checkout.EditedMeanwhile:
			format = "To go back to your copy and merge again, run: bothy resolve --mine %s"
		case conflict.Reason == checkout.StaleSave:
			format = "To bring their change back (yours is backed up), run: bothy resolve --theirs %[1]s\nhint: If you meant to take it back, confirm that: bothy resolve --mine %[1]s"
		case conflict.Reason == checkout.Purged:
			format = "Give yours up with --theirs. Or take the purged content out of it, then run: bothy resolve %s"
		case conflict.Reason == checkout.FileFolder:
			format = "Rename yours (or give it up with --theirs), then run: bothy resolve %s"
		case conflict.MovedTo != "" && conflict.Reason != checkout.Displaced:
			format = "Bring their change into the file that you moved (or choose with --mine or --theirs), then run: bothy resolve %s"
		case hasNamedPlaces(conflict):
			format = "Choose a side for every place, or add --at ID for one. Everything else is then merged: bothy resolve --mine|--theirs %s"
		case conflict.Markers:
			format = "Edit out the conflict markers (or choose with --mine or --theirs), then run: bothy resolve %s"
		case conflict.Reason == checkout.Binary, conflict.Reason == checkout.Unfetched, conflict.Reason == checkout.Displaced:
			format = "Take theirs (yours is backed up) and redo your edit: bothy resolve --theirs %s"
		}
		if !slices.Contains(formats, format) {
			formats = append(formats, format)
			hints = append(hints, fmt.Sprintf(format, p.word(conflict.Path)))
		}
	}
	return strings.Join(hints, "\nhint: ")
}
