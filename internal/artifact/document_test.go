package artifact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/artifact"
)

func TestWhichFilesAreDocuments(t *testing.T) {
	for _, c := range []struct {
		file                     artifact.File
		document, source, binary bool
	}{
		{file: artifact.File{Path: "notes.md"}},
		{file: artifact.File{Path: "pdf"}},
		{file: artifact.File{Path: "graph.dot"}},
		{file: artifact.File{Path: "a.b.Docx"}, document: true, binary: true},
		{file: artifact.File{Path: "a.pdf/notes"}},
		{file: artifact.File{Path: "notes.md", InLFS: true}, document: true},
		{file: artifact.File{Path: "d/Report.PDF"}, document: true, binary: true},
		{file: artifact.File{Path: "a.pdf", Empty: true}, document: true, binary: true},
		{file: artifact.File{Path: "a.html", Empty: true}, source: true},
		{file: artifact.File{Path: "a.pdf", Symlink: true}, binary: true},
		{file: artifact.File{Path: "index.HTML"}, document: true, source: true},
		{file: artifact.File{Path: "index.html", InLFS: true}, document: true},
		{file: artifact.File{Path: "mail.eml"}, document: true},
	} {
		assert.Equal(t, c.document, artifact.IsDocument(c.file), "IsDocument(%+v)", c.file)
		assert.Equal(t, c.source, artifact.IsSource(c.file), "IsSource(%+v)", c.file)
		assert.Equal(t, c.binary, artifact.IsBinaryFormat(c.file.Path), "IsBinaryFormat(%q)", c.file.Path)
	}
}
