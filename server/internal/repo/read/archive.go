package read

import (
	"archive/zip"
	"context"
	"io"
	"io/fs"
	"path"
	"strings"

	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// archivedFileBytes is about what is kept of each file until the zip's directory is written, apart from its path.
const archivedFileBytes = 512

// Archive returns a zip of a folder, or of only some of the names in it.
func (r *Reader) Archive(ctx context.Context, folder string, only []string) (Stream, error) {
	folder = r.resolve(folder)
	top, err := r.find(folder)
	if err != nil {
		return nil, err
	}
	chosen := Selection{Paths: []string{folder}}
	if !top.IsFolder() {
		folder = path.Dir(folder)
	} else if len(only) > 0 {
		chosen.Paths = nil
		for _, name := range only {
			chosen.Paths = append(chosen.Paths, strings.TrimPrefix(folder+"/"+name, "/"))
		}
	}
	var files []listedFile
	err = r.Work(ctx, budget.Listing, func(context.Context) (err error) {
		files, err = r.selected(chosen)
		return err
	})
	if err != nil {
		return nil, err
	}
	var listed, largest int64
	for _, file := range files {
		listed, largest = listed+archivedFileBytes+2*int64(len(file.path)), max(largest, file.info.Size)
	}
	return func(w io.Writer) error {
		archive := zip.NewWriter(w)
		for _, file := range files {
			if err := r.addToArchive(ctx, archive, strings.TrimPrefix(file.path, folder+"/"), file); err != nil {
				return err
			}
		}
		return archive.Close()
	}, budget.Hold(ctx, streamBytes+listed+largest)
}

func (r *Reader) addToArchive(ctx context.Context, archive *zip.Writer, name string, file listedFile) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: r.history.Time(max(0, r.history.LastChange(file.path, r.Version)))}
	if file.info.InLFS() {
		// Documents and pictures are compressed already.
		header.Method = zip.Store
	}
	switch file.entry.Mode {
	case gitstore.Symlink:
		header.SetMode(fs.ModeSymlink | 0o777)
	case gitstore.Executable:
		header.SetMode(0o755)
	default:
		header.SetMode(0o644)
	}
	content, err := r.openRaw(ctx, file)
	if err != nil {
		return err
	}
	defer content.Close()
	entry, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, content)
	}
	return err
}
