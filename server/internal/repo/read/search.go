package read

import (
	"context"
	"io"
	"slices"
	"sync"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/read/search"
)

// Search finds lines in text files and parsed documents.
func (r *Reader) Search(ctx context.Context, query search.Query, where Selection) (models.SearchPage, error) {
	query.Limit, query.AfterPath, query.AfterLine = r.limit, r.cursor.Path, int(r.cursor.Number)
	hits, more, unread, err := r.service.engine.Search(ctx, &corpus{read: r, Selection: where}, query)
	page := models.SearchPage{Items: append([]models.SearchHit{}, hits...), Unread: unread}
	if more {
		page.Next = r.next(hits[len(hits)-1].Path, int64(hits[len(hits)-1].Line))
	}
	return page, err
}

// Explore finds the pages most relevant to a question.
func (r *Reader) Explore(ctx context.Context, question string, budgetBytes int, scope string) (models.Exploration, error) {
	return r.service.engine.Explore(ctx, &corpus{read: r, Selection: Selection{Paths: []string{scope}}, proseOnly: true}, question, budgetBytes)
}

// corpus presents a version to the search engine.
type corpus struct {
	read *Reader
	Selection
	// proseOnly leaves out Git's settings, which answer no question.
	proseOnly bool

	// mu guards the read's object reader.
	mu        sync.Mutex
	files     map[string]listedFile
	documents map[string]document
}

func (c *corpus) Files(ctx context.Context) ([]search.File, error) {
	files, err := c.read.selected(c.Selection)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file listedFile) bool {
		return file.entry.Mode == gitstore.Symlink || c.proseOnly && pathrule.IsGitSettings(file.path)
	})
	documents, err := c.read.documents(ctx, slices.DeleteFunc(slices.Clone(files), func(file listedFile) bool { return !isDocument(file) }))
	if err != nil {
		return nil, err
	}
	c.files = make(map[string]listedFile, len(files))
	c.documents = make(map[string]document, len(documents))
	listed := make([]search.File, len(files))
	for i, file := range files {
		c.files[file.path] = file
		listed[i] = search.File{Repo: c.read.grant.Repo.ID, Path: file.path, ContentID: file.entry.ID.String(), Size: file.info.RealSize()}
		if !isDocument(file) {
			continue
		}
		switch d := documents[0]; {
		case d.isPlainText():
		case d.Status == artifact.Ready:
			c.documents[file.path] = d
			listed[i] = search.File{
				Repo: c.read.grant.Repo.ID, Path: file.path, ContentID: d.TextSHA256, Document: true, Title: d.Metadata.Title, Size: d.TextSize,
				Truncated: d.Truncated, HasUnreadScans: d.HasUnreadScans(),
			}
		case d.Status != artifact.Unsupported || d.Metadata.Format != "":
			listed[i].Unread = string(d.Status)
		}
		documents = documents[1:]
	}
	return listed, nil
}

func (c *corpus) Open(ctx context.Context, file search.File) (io.ReadCloser, error) {
	if file.Document {
		return c.read.openText(ctx, c.documents[file.Path])
	}
	listed := c.files[file.Path]
	if !listed.info.InLFS() {
		c.mu.Lock()
		defer c.mu.Unlock()
	}
	return c.read.openRaw(ctx, listed)
}
