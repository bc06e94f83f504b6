// Package formats opens what each release stored. Every archive in testdata holds a data
// folder, a backup of it, and what its server answered. One in testdata/cell has Redis and
// the bucket in place of the backup. A released one is never changed. For a new format, add both:
//
//	go test ./tests/formats -run TestWriteFixture -write 2
package formats
