package checkout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
)

const copiesDir = "conflicts"

// findCopyPlace also brings in the copies that are there already, so that new ones get other names.
func (s *submit) findCopyPlace(ctx context.Context) error {
	if err := s.fetch(ctx); err != nil {
		return err
	}
	me, err := s.client.Me(ctx)
	if err != nil {
		return err
	}
	s.copyPlace = placeForCopies(me.Token, s.state.Repo)
	return s.widen(ctx, []string{s.copyPlace})
}

// copyAside resolves conflicts as theirs, and adds the user's side to the submit under another name.
func (s *submit) copyAside(clashes []*state.Entry) error {
	for _, entry := range clashes {
		if entry.Wanted = false; entry.Conflict.Mine == "" {
			s.report.Copies = append(s.report.Copies, Saved{Path: entry.Path})
		}
	}
	return s.takeHeads(clashes, func(path, file string) error {
		if err := s.keep(&s.report.Copies, path, file, s.copyPlace+"/"+path); err != nil {
			return err
		}
		place := s.report.Copies[len(s.report.Copies)-1].As
		s.copies[place] = true
		s.chosen.add(place)
		return nil
	})
}

// placeForCopies is conflicts/RUN, inside a folder that the token may write if it may not write that.
func placeForCopies(token models.Token, repo string) string {
	run := cmp.Or(token.Run, token.User)
	if strings.Contains(run, "/") || pathrule.Check(copiesDir+"/"+run) != nil {
		run = keyOf(run)
	}
	place, fallback := copiesDir+"/"+run, ""
	for _, writable := range token.WritePaths {
		switch name, folder, _ := strings.Cut(writable, "/"); {
		case name != repo:
		case pathrule.Within(place, folder):
			return place
		default:
			fallback = cmp.Or(fallback, fmt.Sprintf("%s/%s", folder, place))
		}
	}
	return cmp.Or(fallback, place)
}

// scanWithCopies includes the copies even where an ignore rule matches them.
func (s *submit) scanWithCopies() ([]*state.Entry, error) {
	edits, err := s.scan(s.chosen)
	if err != nil || len(s.copies) == 0 {
		return edits, err
	}
	for path := range s.copies {
		if entry := s.state.Edit(path); !tracked(entry) {
			if err := s.look(entry); err != nil {
				return nil, err
			}
			if entry.Disk.Exists() {
				edits = append(edits, entry)
			}
		}
	}
	slices.SortFunc(edits, byPath)
	return slices.Compact(edits), nil
}
