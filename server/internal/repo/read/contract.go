package read

import (
	"slices"
	"sync"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/contract"
)

// CountedState is State with its contract's patterns and its totals. A scope is given those of its own files, and no stored bytes.
func (r *Reader) CountedState() (_ repo.State, err error) {
	state := r.state
	if state.Contract.KeepBoth, err = r.shownPatterns(r.rules.KeepBoth); err != nil {
		return state, err
	}
	if state.Contract.AllowSecrets, err = r.shownPatterns(r.rules.AllowSecrets); err != nil {
		return state, err
	}
	if r.scope == nil {
		state.Stored, err = r.repository.Stored(state)
		return state, err
	}
	files, err := r.listing("")
	for _, file := range files {
		state.Usage.Count(file.info, 1)
	}
	return state, err
}

func (r *Reader) shownPatterns(patterns []string) (_ []string, err error) {
	list := sync.OnceValue(func() (files []listedFile) {
		files, err = r.listing("")
		return files
	})
	shown := contract.PatternsWithin(r.scope, patterns, func(pattern string) bool {
		return slices.ContainsFunc(list(), func(file listedFile) bool { return pathrule.MatchesAny([]string{pattern}, file.path) })
	})
	return shown, err
}
