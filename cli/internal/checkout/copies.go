package checkout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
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
// What the user's own rules ignore is never sent: it may be secret.
func (s *submit) copyAside(clashes, edits []*state.Entry) error {
	ignored, backup := map[string]bool{}, keeper(nil)
	for _, entry := range clashes {
		if entry.Wanted = false; entry.Conflict.Mine == "" {
			s.report.Copies = append(s.report.Copies, Saved{Path: entry.Path})
		}
		if reason := entry.Conflict.Reason; reason == BothAdded || reason == Exists {
			var err error
			if ignored[entry.Path], err = s.tree.Ignores(entry.Path); err != nil && !worktree.IsMissing(err) {
				return err
			}
		}
		if _, name := split(entry.Path); name == ".gitignore" {
			s.narrowTo(slices.Concat(clashes, edits))
			s.report.Warnings = append(s.report.Warnings, fmt.Sprintf("%s is now theirs: add your lines again, or the next submit sends the files that they hid", s.show(entry.Path)))
		}
	}
	return s.takeHeads(clashes, func(path, file string) error {
		if ignored[path] {
			if backup == nil {
				backup = s.newBackup()
			}
			return backup(path, file)
		}
		place := s.unusedName(s.copyPlace + "/" + path)
		s.state.Edit(place).Copy = true
		s.chosen.add(place)
		if err := s.state.Commit(); err != nil {
			return err
		}
		return s.keep(&s.report.Copies, path, file, place)
	})
}

func (s *submit) narrowTo(entries []*state.Entry) {
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	s.chosen = selectPaths(paths)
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

// takeUpCopies adds those that an earlier command made and could not send, and reports whether there are any.
func (s *submit) takeUpCopies() bool {
	copies := s.state.Select(func(e *state.Entry) bool { return e.Copy })
	for _, entry := range copies {
		s.chosen.add(entry.Path)
	}
	return len(copies) > 0
}
