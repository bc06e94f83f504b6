package admin

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"

	"bothy.example/bothy/server/internal/storage"
)

// Check verifies every repository and reports on out. It fails if any fault remains.
func Check(ctx context.Context, config storage.Config, repair bool, logger *slog.Logger, out io.Writer) error {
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
			report, err := i.cell.check(ctx, id, repair)
			if ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				report.faults = append(report.faults, "it cannot be checked: "+err.Error())
			}
			for _, repaired := range report.repairs {
				fmt.Fprintf(out, "repaired %s: %s\n", names[id], repaired)
			}
			for _, fault := range report.faults {
				fmt.Fprintf(out, "FAULT in %s: %s\n", names[id], fault)
			}
			faults += int64(len(report.faults))
			versions += report.versions
			objects += report.lfsObjects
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
