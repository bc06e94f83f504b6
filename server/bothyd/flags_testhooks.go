//go:build testhooks

package main

import (
	"time"

	"github.com/spf13/pflag"

	"bothy.example/bothy/server/internal/app"
)

// addTestFlags adds the flags that only tests use: some shorten periods that a test could not
// wait for, and --crash-at kills the server at a named step. They are hidden, so that
// --help prints the same text as in a release.
func addTestFlags(flags *pflag.FlagSet, config *app.Config) {
	for name, duration := range map[string]*time.Duration{
		"credential-lifetime":  &config.CredentialLifetime,
		"link-lifetime":        &config.LinkLifetime,
		"collection-grace":     &config.CollectionGrace,
		"maintenance-interval": &config.MaintenanceInterval,
		"stall-timeout":        &config.StallTimeout,
		"budget-patience":      &config.BudgetPatience,
		"work-limit":           &config.WorkLimit,
		"keepalive-interval":   &config.KeepAlive,
		"undelete-window":      &config.UndeleteWindow,
	} {
		flags.DurationVar(duration, name, 0, "")
		flags.Lookup(name).Hidden = true
	}
	flags.StringVar(&config.CrashAt, "crash-at", "", "")
	flags.Lookup("crash-at").Hidden = true
}
