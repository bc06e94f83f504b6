// Package formats checks that the data of every released format still opens. Each archive in testdata
// holds a data folder, a backup of it, and the replies of the server that wrote it. An archive in
// testdata/cell holds the contents of Redis and the bucket instead of the backup. Never change the
// archive of a released format. For a new format, write one archive of each kind with:
//
//	go test ./tests/formats -run TestWriteFixture -write 2
package formats
