package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/journal"
)

// Revert plans taking back one version.
func Revert(input Input, request models.RevertRequest) (Plan, error) {
	return takeBack(input, request.Base, request.SkipConflicts, func(at Input) (choice, error) {
		if err := at.State.CheckExists(request.Version); err != nil {
			return choice{}, err
		}
		return choice{[]int64{request.Version}, journal.Rollback{Version: request.Version}}, checkVersionInScope(at.History, request.Version)
	})
}

// Undo plans taking back every version that an agent run made.
func Undo(input Input, request models.UndoRequest) (Plan, error) {
	return takeBack(input, request.Base, request.SkipConflicts, func(at Input) (choice, error) { return chooseRun(at, request) })
}

// choice is the versions to take back, oldest first, and how the journal names them.
type choice struct {
	versions []int64
	record   journal.Rollback
}

func chooseRun(input Input, request models.UndoRequest) (chosen choice, err error) {
	users, agents := map[string]bool{}, map[string]bool{}
	for version := int64(1); version <= input.State.Version; version++ {
		actor := input.History.Actor(version)
		if actor.Run == request.Run && actor.User != "" && cmp.Or(request.User, actor.User) == actor.User && cmp.Or(request.Agent, actor.Agent) == actor.Agent {
			chosen.versions, users[actor.User], agents[actor.Agent] = append(chosen.versions, version), true, true
			chosen.record = journal.Rollback{Run: actor.Run, User: actor.User, Agent: actor.Agent}
		}
	}
	switch {
	case len(chosen.versions) == 0:
		whose := ""
		if by := cmp.Or(request.Agent, request.User); by != "" {
			whose = fmt.Sprintf(" of %.100q", by)
		}
		return chosen, problem.New(problem.NotFound, "run %.100q%s made no version in this repository", request.Run, whose).
			WithHint("Find the run's id in the history. It may have written to another repository of the project.")
	case len(users) > 1:
		names := slices.Sorted(maps.Keys(users))
		return chosen, problem.New(problem.InvalidRequest, "several users have a run %q: %s", request.Run, strings.Join(names, ", ")).
			WithHint("Say whose to undo, with `user`.").WithFacts(models.Problem{Users: names})
	case len(agents) > 1:
		names := slices.Sorted(maps.Keys(agents))
		return chosen, problem.New(problem.InvalidRequest, "several agents have a run %q: %s", request.Run, strings.Join(names, ", ")).
			WithHint("Say whose to undo, with `agent`.").WithFacts(models.Problem{Agents: names})
	}
	return chosen, checkRunInScope(input.History, chosen.record)
}

// undoing is the planning of one revert or undo.
type undoing struct {
	*workspace
	choice
	rollbacks *journal.Rollbacks
	// latent holds the rollbacks that have a LatentSince.
	latent []journal.RollbackAt
	// followed holds the changes that are in a lineage already.
	followed map[journal.FileChange]bool
	arrivals map[access.Actor]arrivals
	// reversed names what is taken out of each Office file that others have changed too.
	reversed map[string][]string
}

func (u *undoing) isTarget(version int64) bool {
	_, found := slices.BinarySearch(u.versions, version)
	return found
}

// takeBack plans removing what some versions did, and keeping all that others did.
// With skipConflicts, a file for which that fails stays as it is.
func takeBack(input Input, previewed *int64, skipConflicts bool, choose func(Input) (choice, error)) (Plan, error) {
	u, plan, err := planRollback(input, choose)
	if err != nil {
		return Plan{}, err
	}
	if previewed != nil && *previewed != input.State.Version {
		if err := u.checkPreview(plan, *previewed, choose); err != nil {
			return Plan{}, err
		}
	}
	if err := u.refusal("Leave those files as they are with `skip_conflicts`, or restore them one by one."); err != nil && !skipConflicts {
		return Plan{}, err
	}
	return plan, nil
}

func planRollback(input Input, choose func(Input) (choice, error)) (*undoing, Plan, error) {
	chosen, err := choose(input)
	if err != nil {
		return nil, Plan{}, err
	}
	if err := input.State.CheckRetained(chosen.versions[0] - 1); err != nil {
		return nil, Plan{}, err
	}
	u := &undoing{
		workspace: newWorkspace(input), choice: chosen, rollbacks: input.History.Rollbacks(),
		followed: map[journal.FileChange]bool{}, arrivals: map[access.Actor]arrivals{}, reversed: map[string][]string{},
	}
	u.tracker.Known = input.Memo.changes
	u.latent = slices.DeleteFunc(slices.Clone(u.rollbacks.All), func(r journal.RollbackAt) bool { return r.LatentSince == 0 })
	if u.record.Run != "" {
		u.versions = slices.DeleteFunc(u.versions, u.rollbacks.TakesBackOwn)
	}
	all, placed, err := u.rollBackFiles()
	if err != nil {
		return nil, Plan{}, err
	}
	if err := u.refuseHiddenRedo(); err != nil {
		return nil, Plan{}, err
	}
	plan, err := u.finish()
	plan.Skipped = u.conflicts
	u.complete(&plan, all, placed)
	return u, plan, err
}

// rollBackFiles returns every file that the versions changed, and those among them that are without a conflict.
func (u *undoing) rollBackFiles() (all, placed []*fileRollback, err error) {
	lineages, err := u.lineagesOf(u.versions)
	if err != nil {
		return nil, nil, err
	}
	for _, l := range lineages {
		t, err := u.rollbackOf(l)
		if err != nil {
			return nil, nil, err
		}
		all = append(all, t)
	}
	placed, err = keep(slices.DeleteFunc(slices.Clone(all), (*fileRollback).isDone), u.succeeds)
	// A file that cannot return stays where it is, and may then be in another's way.
	for count := -1; err == nil && count != len(placed); {
		count = len(placed)
		placed, err = u.placeAll(placed)
	}
	return all, placed, err
}

// isDone reports whether all the file's changes have been taken back before.
func (t *fileRollback) isDone() bool { return len(t.Taken) == 0 && t.Conflict == "" }

// complete adds what the reply and the journal say about the files.
func (u *undoing) complete(plan *Plan, all, placed []*fileRollback) {
	record, succeeded := u.record, map[*fileRollback]bool{}
	record.ListsSkipped, record.Skipped = true, map[int64][]string{}
	for _, t := range placed {
		succeeded[t] = true
		if t.Content != nil || t.Made != "" {
			plan.Merged = append(plan.Merged, t.location.Path)
		}
		if t.Made != "" {
			u.reversed[t.location.Path] = t.Changes
		}
		for _, text := range t.LeftInPlace {
			plan.LeftInPlace = append(plan.LeftInPlace, models.LeftInPlace{Path: t.location.Path, Text: shown(text)})
		}
	}
	isNews := len(all) == 0 && u.hasStanding(u.versions...)
	for _, t := range all {
		for _, change := range t.targets {
			if !succeeded[t] && !t.isDone() {
				record.Skipped[change.Version] = append(record.Skipped[change.Version], change.Path)
				continue
			}
			isNews = isNews || succeeded[t] || u.hasStanding(change.Version)
			if t.Latent {
				record.LatentSince = u.versions[0]
			}
		}
	}
	for _, paths := range record.Skipped {
		slices.Sort(paths)
	}
	// An undo is recorded although it changes no file, so that its changes stay undone if they come to light again.
	if isNews && !record.IsRestore() || plan.Tree != u.State.Tree {
		plan.Rollback = &record
	}
}

// hasStanding reports whether any of some versions has not been undone.
func (u *undoing) hasStanding(versions ...int64) bool {
	return slices.ContainsFunc(versions, func(version int64) bool {
		undoneIn, _ := u.rollbacks.UndoneIn(version)
		return undoneIn == 0
	})
}

func keep(rollbacks []*fileRollback, succeeds func(*fileRollback) (bool, error)) ([]*fileRollback, error) {
	var kept []*fileRollback
	for _, t := range rollbacks {
		ok, err := succeeds(t)
		if err != nil {
			return nil, err
		}
		if ok {
			kept = append(kept, t)
		}
	}
	return kept, nil
}
