package admin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"

	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/storage"
)

// Check verifies the catalog and every repository and reports on out. It fails if any fault remains.
func Check(ctx context.Context, config storage.Config, repair bool, logger *slog.Logger, out io.Writer) error {
	return withInstallation(ctx, config, logger, func(i installation) error {
		var faults, versions, objects int64
		fault, err := i.verifyCatalog(ctx, repair, out)
		if err != nil {
			return err
		} else if fault != nil {
			fmt.Fprintf(out, "FAULT: %v\n", fault)
			faults++
			i.records = nil // The repositories are still checked, under the names of their folders.
		}
		names, unlisted, err := i.repoNames(ctx)
		if err != nil {
			return err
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
			fmt.Fprintf(out, "note: %s is in no project. Unless it is being removed, the catalog is older than it: rescue it as the runbook says.\n", names[id])
		}
		fmt.Fprintf(out, "Checked %d repositories, %d versions and %d large files.\n", len(names), versions, objects)
		if faults > 0 {
			return fmt.Errorf("faults found: %d", faults)
		}
		return nil
	})
}

// verifyCatalog returns what is wrong with the catalog, after a repair if one is asked for. An error
// means that nothing else should be touched either, as when the flags name another server's Redis.
func (i installation) verifyCatalog(ctx context.Context, repair bool, out io.Writer) (fault, _ error) {
	if i.records == nil {
		return nil, nil
	}
	if repair {
		done, err := control.New(control.Config{Catalog: i.records}).RepairCatalog(ctx)
		if err != nil {
			return nil, err
		} else if done != "" {
			fmt.Fprintf(out, "repaired the catalog: %s\n", done)
		}
	}
	fault, err := i.records.Verify(ctx)
	if fault != nil {
		fault = fmt.Errorf("%w: run `bothyd check --repair`", fault)
	}
	return cmp.Or(i.checkCatalog(ctx), fault), err
}
