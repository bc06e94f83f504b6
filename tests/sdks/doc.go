// Package sdks tests every SDK against a real server, with one set of scenarios. README.md describes how.
package sdks
