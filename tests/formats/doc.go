// Package formats opens what each release stored. Every archive in testdata holds a data
// folder, a backup of it, and what its server answered. A released one is never changed.
// For a new format, add one:
//
//	go test ./tests/formats -run TestWriteFixture -write 2
package formats
