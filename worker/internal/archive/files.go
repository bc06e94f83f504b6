package archive

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"unicode/utf8"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
)

// WriteFiles writes the name and the text of each file in an ordinary zip archive. A file that cannot
// be read is noted, and does not fail the others.
func (a *Archive) WriteFiles(w *document.Writer, nested document.Nested) error {
	locked, open := 0, 0
	for _, file := range a.files {
		// macOS adds a folder of Finder's data.
		if w.Full() || file.FileInfo().IsDir() || strings.HasPrefix(file.Name, "__MACOSX/") {
			continue
		}
		a.budget.files++
		if a.budget.files > maxFiles {
			w.Omit(fmt.Sprintf("only the first %d files of an archive are read", maxFiles))
			break
		}
		w.Line("[file] " + fileName(file, w))
		if file.Flags&flagEncrypted != 0 {
			locked++
			w.NotRead(document.ErrEncrypted.Error())
			continue
		}
		open++
		if content, err := a.readFile(file); err != nil {
			w.NotRead(err.Error())
		} else {
			nested(content)
		}
	}
	if locked > 0 && open == 0 {
		return document.ErrEncrypted
	}
	return nil
}

func (a *Archive) readFile(file *zip.File) ([]byte, error) {
	if err := a.budget.SpendOnFile(file.UncompressedSize64); err != nil {
		return nil, err
	}
	source, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer source.Close()
	// The spare room lets the reader reach the end, where it checks the checksum.
	content := bytes.NewBuffer(make([]byte, 0, file.UncompressedSize64+bytes.MinRead))
	_, err = io.Copy(content, source)
	return content.Bytes(), err
}

// fileName decodes a name. Unless it is stored in UTF-8, it is in the code page of the machine that
// made the archive, which nothing records. The format's own default is that of DOS.
func fileName(file *zip.File, w *document.Writer) string {
	const dos = 437
	name := cmp.Or(unicodeName(file), file.Name)
	if utf8.ValidString(name) {
		return name
	}
	w.DoubtAll("some file names are not UTF-8, so their letters outside ASCII are a guess (code page 437)")
	return codepage.Decode(dos, []byte(name))
}

// unicodeName returns the second name that WinZip and Info-ZIP add, or "".
func unicodeName(file *zip.File) string {
	const unicodePath = 0x7075
	for extra := ole.Bytes(file.Extra); len(extra) >= 4; extra = extra.From(4 + extra.U16(2)) {
		// The checksum shows whether the file was renamed by a program that left this field alone.
		if field := extra.Slice(4, extra.U16(2)); extra.U16(0) == unicodePath && uint32(field.U32(1)) == crc32.ChecksumIEEE([]byte(file.Name)) {
			return string(field.From(5))
		}
	}
	return ""
}
