package checkout

import (
	"fmt"
	"strings"
)

// dropPurged ends a command that has fetched a purge, or has ended a conflict which held a copy from before one.
func (c *Checkout) dropPurged() error {
	left, err := c.applier.DropPurged()
	if len(left.Paths) > 0 {
		shown := make([]string, len(left.Paths))
		for i, path := range left.Paths {
			shown[i] = c.hooks.Show(path)
		}
		c.report.Warnings = append(c.report.Warnings, fmt.Sprintf(
			"an owner has purged content from the repository. This checkout keeps earlier copies of %s until their conflicts are resolved and no program has them open", strings.Join(shown, ", ")))
	}
	if c.store.MustRepack {
		c.report.Conflicts = c.currentConflicts(c.report.Conflicts)
	}
	if left.Backups != "" {
		c.report.Warnings = append(c.report.Warnings, fmt.Sprintf(
			"an owner has purged content from the repository. Your discarded edits in %s may hold it: delete them unless you need them", c.hooks.Show(left.Backups)))
	}
	return err
}

// currentConflicts returns those of the reported conflicts that remain, as they are now.
func (c *Checkout) currentConflicts(reported []Conflict) (current []Conflict) {
	for _, conflict := range reported {
		if entry := c.store.Entry(conflict.Path); entry.Conflict != nil {
			current = append(current, conflictOf(entry))
		}
	}
	return current
}
