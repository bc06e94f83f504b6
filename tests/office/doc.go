// Package office tests merging, comparing, editing and undoing Office files with the real programs.
package office
