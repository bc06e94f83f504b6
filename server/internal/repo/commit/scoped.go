package commit

import (
	"fmt"
	"path"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// within returns the view that a planner gets for a caller, and the function that closes it. What a planner cannot find,
// it cannot name in a conflict or merge into a file. Its Scratch still edits the whole tree.
func (v View) within(scope *pathrule.Scope) (_ View, closeView func()) {
	v.WholeObjects = v.Objects
	if scope == nil {
		return v, func() {}
	}
	v.History, v.Objects = v.History.Within(scope), v.Objects.Within(scope)
	v.State = v.State.Within(v.History)
	return v, func() {
		v.History.Close()
		v.Objects.Close()
	}
}

// checkLinks adds a violation for each new link that leads out of a scope. Someone who can read
// more, or their agent, would otherwise find a hidden file inside the scope's folder of a checkout.
func (a *acceptor) checkLinks(scope *pathrule.Scope, step Step, report *contract.Report) error {
	if scope == nil || step.Rollback != nil || len(report.Violations) > 0 {
		return nil
	}
	for _, change := range report.Changes {
		if change.After.Mode != gitstore.Symlink {
			continue
		}
		target, err := a.view.Objects.Blob(change.After.ID)
		if err != nil {
			return err
		}
		if !scope.Covers(path.Join(path.Dir(change.Path), string(target))) {
			report.Violations = append(report.Violations, models.Violation{
				Rule: "link", Path: change.Path, Message: fmt.Sprintf("%q is a link that leaves this token's read paths", change.Path), Fix: "Point it at a path within them.",
			})
		}
	}
	return nil
}

// shownResult returns a result as a caller may see it. history is the whole of it, and has the result's version.
func shownResult(result models.WriteResult, history *journal.Timeline, scope *pathrule.Scope) models.WriteResult {
	if scope == nil {
		return result
	}
	result.Tree = history.Within(scope).ShownTree(min(result.Version, history.Last())).String()
	result.Commit = result.Tree
	// The service's own lines in .gitattributes are the only change that a write makes outside its scope.
	result.Changes = slices.DeleteFunc(slices.Clone(result.Changes), func(change models.PathChange) bool { return !scope.Shows(change.Path) })
	return result
}

// resultFor returns the receipt's result for a caller. One user's tokens share their keys, so the write may have had a wider scope.
func (r receipt) resultFor(scope *pathrule.Scope) models.WriteResult {
	if scope != nil && r.Scope != repo.ScopeID(scope) {
		return models.WriteResult{Version: r.Result.Version, Changed: r.Result.Changed, Merged: []string{}}
	}
	return r.Result.toAPI()
}
