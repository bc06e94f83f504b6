package app

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"
)

// Check verifies every repository and reports on out. It fails if any fault remains.
func Check(ctx context.Context, config Storage, repair bool, logger *slog.Logger, out io.Writer) error {
	return withInstallation(ctx, config, logger, func(i installation) error {
		names, unlisted, err := i.repoNames(ctx)
		if err != nil {
			return err
		}
		var faults, versions, objects int64
		if err := i.checkCatalog(ctx); err != nil {
			fmt.Fprintf(out, "FAULT: %v\n", err)
			faults++
		}
		for _, id := range slices.Sorted(maps.Keys(names)) {
			checkup, err := i.repos.Check(ctx, id, repair)
			if ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				checkup.Faults = append(checkup.Faults, "it cannot be checked: "+err.Error())
			}
			for _, repaired := range checkup.Repairs {
				fmt.Fprintf(out, "repaired %s: %s\n", names[id], repaired)
			}
			for _, fault := range checkup.Faults {
				fmt.Fprintf(out, "FAULT in %s: %s\n", names[id], fault)
			}
			faults, versions, objects = faults+int64(len(checkup.Faults)), versions+checkup.Versions, objects+checkup.LFSObjects
		}
		for _, id := range unlisted {
			fmt.Fprintf(out, "note: %s is in no project. Unless it is being removed, the catalog has lost it: rescue it as the runbook says.\n", names[id])
		}
		fmt.Fprintf(out, "Checked %d repositories, %d versions and %d large files.\n", len(names), versions, objects)
		if faults > 0 {
			return fmt.Errorf("faults found: %d", faults)
		}
		return nil
	})
}
