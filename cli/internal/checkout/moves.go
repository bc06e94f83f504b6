package checkout

import (
	"slices"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// placed is content at a path that it has left, or has come to.
type placed struct {
	path    string
	content worktree.Content
}

// pairMoves maps each path that content has left to the one it has come to, where
// only one can be meant. Empty files are all alike, and a link means something else elsewhere.
func pairMoves(left, come []placed) map[string]string {
	type key struct {
		sum  worktree.Sum
		name string
	}
	moves, taken := map[string]string{}, map[string]bool{}
	if len(left) == 0 || len(come) == 0 {
		return moves
	}
	for _, byName := range []bool{true, false} {
		group := func(files []placed) map[key][]string {
			groups := map[key][]string{}
			for _, file := range files {
				if file.content.Size == 0 || file.content.Mode == worktree.Symlink || taken[file.path] {
					continue
				}
				k := key{sum: file.content.Sum}
				if byName {
					_, k.name = split(file.path)
				}
				groups[k] = append(groups[k], file.path)
			}
			return groups
		}
		targets := group(come)
		for k, sources := range group(left) {
			if len(sources) == 1 && len(targets[k]) == 1 {
				moves[sources[0]] = targets[k][0]
				taken[sources[0]], taken[targets[k][0]] = true, true
			}
		}
	}
	return moves
}

// followMoves lets one side's edit follow a file that the other side moved unchanged.
func (c *Checkout) followMoves(due []*state.Entry) error {
	var left, come, missing []placed
	for _, entry := range due {
		switch {
		case !entry.Base.Exists():
			come = append(come, placed{entry.Path, entry.Head.Content})
		case !entry.Head.Exists():
			left = append(left, placed{entry.Path, entry.Base.Content})
		case !c.tree.Exists(entry.Path):
			missing = append(missing, placed{entry.Path, entry.Base.Content})
		}
	}
	moves := pairMoves(left, come)
	err := c.carryOut(len(left), func(i int) (*state.Step, error) {
		from := left[i].path
		if mode, _, _ := c.tree.Stat(from); moves[from] == "" || !mode.IsFile() || c.isNested(moves[from]) {
			return nil, nil
		}
		return &state.Step{Path: moves[from], From: from, After: c.state.Entry(from).Standing}, nil
	})
	if err != nil || len(missing) == 0 {
		return err
	}
	return c.followOwnMoves(missing)
}

// followOwnMoves puts the head's edit of a file in the place that the user has moved it to.
func (c *Checkout) followOwnMoves(missing []placed) error {
	edits, err := c.scan(selection{})
	if err != nil {
		return err
	}
	var come []placed
	for _, entry := range edits {
		if !tracked(entry) {
			come = append(come, placed{entry.Path, entry.Disk.Content})
		}
	}
	moves := pairMoves(missing, come)
	missing = slices.DeleteFunc(missing, func(file placed) bool { return moves[file.path] == "" })
	err = c.carryOut(len(missing), func(i int) (*state.Step, error) {
		source, target := c.state.Entry(missing[i].path), c.state.Edit(moves[missing[i].path])
		if target.Disk.SameBytes(source.Head.Content) {
			return nil, nil
		}
		target.By = source.By
		step := &state.Step{Path: target.Path, Expect: target.Disk.Content, Result: source.Head.Content}
		return step, c.stageBlob(step, source.Head)
	})
	for _, file := range missing {
		if source := c.state.Entry(file.path); c.state.Entry(moves[file.path]).Disk.SameBytes(source.Head.Content) {
			c.adopt(source)
		}
	}
	return err
}
