package purge

import (
	"fmt"
	"maps"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/journal"
)

// findings is what a survey tells the owner. Its maps are by path, and those with strings have reasons.
type findings struct {
	removed, edited, renamed map[string]bool
	blockers, kept, unread   map[string]string
	messages                 int
	// tags has those whose names match, and inAuthors is set if the name of an author, agent or run does.
	tags      journal.Tags
	inAuthors bool
}

func newFindings() findings {
	return findings{
		removed: map[string]bool{}, edited: map[string]bool{}, renamed: map[string]bool{},
		blockers: map[string]string{}, kept: map[string]string{}, unread: map[string]string{},
	}
}

// note records what the search found in a file that stays.
func (s *survey) note(o occurrence) {
	if s.texts.areIn(o.path) {
		s.renamed[o.path] = true
	}
	switch found := s.verdicts[keyOf(o.path, o.entry)]; {
	case found.blocker != "":
		s.block(o.path, found.blocker)
	case found.marks > 0:
		s.edited[o.path] = true
	}
	if reason := s.verdicts[keyOf(o.path, o.entry)].unread; reason != "" {
		s.unread[o.path] = reason
	}
}

func (s *survey) block(path, reason string) {
	if len(s.covering(path, s.spared)) > 0 {
		s.kept[path] = reason
	} else if s.blockers[path] == "" || s.blockers[path] == reasonPending {
		s.blockers[path] = reason
	}
}

func explain(reason string) string {
	switch reason {
	case reasonMatch:
		return "has a text to purge that cannot be replaced in this kind of file"
	case reasonMayBeMoved:
		return "may be a purged file under another name, since one version deleted the one and added the other"
	case reasonCopy:
		return "has, in some version, the same content as a file to purge"
	case reasonPending:
		return "has not been parsed yet, so it may have a text to purge"
	case reasonMissing:
		return "is missing from the store of large files"
	case reasonArchive:
		return "could not be unpacked in full"
	case reasonTruncated:
		return "has more text than was parsed"
	case reasonScans:
		return "has scans that OCR has not read"
	case reasonBinary:
		return "is in a format that is not parsed, so only its bytes were searched"
	}
	return "could not be parsed (" + reason + "), so only its bytes were searched"
}

// result shows each path as it will be, so that no reply repeats a text.
func (s *survey) result() models.PurgeResult {
	paths := func(set map[string]bool) []string {
		masked := []string{}
		for path := range set {
			masked = append(masked, s.texts.masked(path))
		}
		slices.Sort(masked)
		return masked
	}
	explained := func(reasons map[string]string) []models.PurgeFinding {
		list := []models.PurgeFinding{}
		for _, path := range slices.Sorted(maps.Keys(reasons)) {
			masked := s.texts.masked(path)
			list = append(list, models.PurgeFinding{Path: masked, Reason: reasons[path], Message: fmt.Sprintf("%q %s", masked, explain(reasons[path]))})
		}
		return list
	}
	result := models.PurgeResult{
		Removed: paths(s.removed), Edited: paths(s.edited), Renamed: paths(s.renamed), Messages: s.messages,
		Blockers: explained(s.blockers), Kept: explained(s.kept), Unread: explained(s.unread), Notes: []string{},
	}
	for _, tag := range s.tags {
		result.Blockers = append(result.Blockers, models.PurgeFinding{Reason: "tag", Message: fmt.Sprintf("a tag of version %d has a text to purge in its name", tag.Version)})
	}
	if s.inAuthors {
		result.Notes = append(result.Notes, "A text is also in the name of a user, an agent or a run. History keeps those names.")
	}
	return result
}

// checkNamed refuses a path that is most likely a typing mistake.
func (s *survey) checkNamed() error {
	for _, name := range s.named {
		if !s.used[name] {
			return problem.New(problem.NotFound, "no version has a file at or in %.300q", s.texts.masked(name)).
				WithHint("Nothing was changed. Give the path as history spells it. It may have been purged already.")
		}
	}
	return nil
}

// refusal is nil unless the purge would leave a copy that the owner has not chosen to keep.
func (s *survey) refusal() error {
	if len(s.blockers)+len(s.tags) == 0 {
		return nil
	}
	var violations []models.Violation
	for _, blocker := range s.result().Blockers {
		fix := "Name it too, to purge it as a whole. Or let it stay, with the option keep."
		if blocker.Path == "" {
			fix = "Delete that tag first."
		} else if blocker.Reason == reasonPending {
			fix = "Try again once it is parsed. Or let it stay, with the option keep."
		}
		violations = append(violations, models.Violation{Rule: "purge_incomplete", Path: blocker.Path, Message: blocker.Message, Fix: fix})
	}
	return contract.Refusal(violations...)
}
