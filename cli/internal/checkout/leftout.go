package checkout

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/scan"
	"bothy.example/bothy/cli/internal/checkout/send"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
)

// findWork scans the selected paths, and leaves out what this submit must not send.
func (s *submitLoop) findWork() (scan.Work, error) {
	work, err := s.scanner.Work(s.selected)
	if err == nil && s.options.OnConflict == Skip {
		work, err = s.scanner.WithoutUnfinished(work)
	}
	if err != nil {
		return scan.Work{}, err
	}
	leftOut := slices.Clone(s.refused)
	for _, path := range s.options.Except {
		leftOut = append(leftOut, LeftOut{Path: path, Reason: feedback.Ignored})
	}
	return s.scanner.LeaveOut(work, leftOut)
}

// skipRefused is for the submits that must send whatever they can. If err refuses
// paths that it had not refused before, it leaves those out from now on and returns true.
func (s *submitLoop) skipRefused(err error, edits []*state.Entry) bool {
	problem, ok := errors.AsType[*bothy.Problem](err)
	if !ok || s.options.OnConflict == Stop || problem.Code != bothy.CodeContractViolation {
		return false
	}
	known := len(s.refused)
	for _, violation := range problem.Violations {
		path := refusedPath(violation, edits)
		if path != "" && !slices.ContainsFunc(s.refused, func(item LeftOut) bool { return item.Path == path }) {
			s.refused = append(s.refused, LeftOut{Path: path, Reason: feedback.Refused, Detail: violation.Message + ". " + violation.Fix})
			s.violations = append(s.violations, violation)
		}
	}
	return len(s.refused) > known
}

// refusedPath is empty for a violation that is about the whole submit.
func refusedPath(violation models.Violation, edits []*state.Entry) string {
	if violation.PathSHA256 == "" {
		return violation.Path
	}
	for _, entry := range edits {
		if worktree.Sum(sha256.Sum256([]byte(entry.Path))).String() == violation.PathSHA256 {
			return entry.Path
		}
	}
	return ""
}

// checkNoneLeftOut fails if the scan skipped a path that the user named, which would otherwise seem to have been submitted.
func (s *submitLoop) checkNoneLeftOut(work scan.Work) error {
	var links []models.Violation
	nothingElse := len(work.Edits)+len(s.sender.Landings()) == 0 && s.options.OnConflict == Stop
	for _, item := range work.LeftOut {
		if item.Reason == feedback.Unreadable && (nothingElse || pathrule.WithinAny(item.Path, s.named)) {
			return &Error{
				Code: bothy.CodeForbidden, Cause: s.show(item.Path) + " is outside this token's read paths",
				Hint: "Nothing was submitted, and the file stays here. Write only within: " + strings.Join(s.store.ReadPaths, ", ") + ".",
			}
		}
		if item.Reason == feedback.BadLink && (nothingElse || slices.Contains(s.named, item.Path)) {
			links = append(links, models.Violation{
				Rule: "link", Path: item.Path, Message: fmt.Sprintf("%q %s", item.Path, item.Detail),
				Fix: "Point it at a path inside the repository, copy the file, or add it to .gitignore.",
			})
		}
	}
	if len(links) > 0 {
		return send.Refusal(links)
	}
	known := func(yield func(string) bool) {
		for _, entry := range work.Edits {
			if !yield(entry.Path) {
				return
			}
		}
		for _, item := range work.LeftOut {
			if item.Reason != feedback.Ignored && !yield(item.Path) {
				return
			}
		}
		s.store.TrackedPaths()(yield)
	}
	for _, path := range pathset.Of(s.named).Unmatched(known) {
		if names, err := s.tree.List(path); s.tree.Exists(path) && (err != nil || len(names) > 0) {
			return &Error{
				Cause: s.show(path) + " is left out of this checkout: it is ignored, reserved, or another checkout",
				Hint:  "Nothing was submitted. If a .gitignore has it, change that, then run the command again.",
			}
		}
	}
	return nil
}
