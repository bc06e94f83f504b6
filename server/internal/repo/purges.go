package repo

import "slices"

// OnPurge adds a function that empties a cache which could hold purged content. It must not use a journal.
func (g *Registry) OnPurge(empty func()) {
	g.cachesMu.Lock()
	defer g.cachesMu.Unlock()
	g.caches = append(g.caches, empty)
}

// EmptyCaches empties all of this process's caches of content, for every repository.
func (g *Registry) EmptyCaches() {
	g.cachesMu.Lock()
	caches := slices.Clone(g.caches)
	g.cachesMu.Unlock()
	for _, empty := range caches {
		empty()
	}
	g.objects.Clear()
	g.shown.Clear()
}
