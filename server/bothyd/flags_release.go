//go:build !testhooks

package main

import (
	"github.com/spf13/pflag"

	"bothy.example/bothy/server/internal/app"
)

// addTestFlags adds nothing, because the flags for tests exist only in a build with the tag "testhooks".
func addTestFlags(*pflag.FlagSet, *app.Config) {}
