package gitimport

import (
	"bytes"
	"context"
	"io"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

const (
	importedStart = "# From the imported Git repository.\n"
	importedEnd   = "# End of the imported lines.\n"
)

func (im *importer) submission(ctx context.Context, step step, base int64) (models.Submission, error) {
	submission := models.Submission{Base: &base, OnStale: models.OnStaleReplay, Message: step.message, AuthoredAt: &step.time, AllowMassDelete: true}
	for _, change := range step.changes {
		next, err := im.convert(ctx, change, base)
		if err != nil {
			return submission, err
		}
		submission.Changes = append(submission.Changes, next)
	}
	return submission, nil
}

func (im *importer) convert(ctx context.Context, c change, base int64) (_ models.Change, err error) {
	put := models.Change{Op: models.ChangeOpPut, Path: c.path, Mode: models.ChangeModeFile}
	switch c.mode {
	case modeExecutable:
		put.Mode = models.ChangeModeExecutable
	case modeSymlink:
		put.Mode = models.ChangeModeSymlink
	}
	content := []byte{}
	switch {
	case c.deletes() && !isShared(c.path):
		return models.Change{Op: models.ChangeOpDelete, Path: c.path}, nil
	case c.deletes():
	case c.blob.upload != nil:
		put.LFS = &c.blob.upload.Object
		return put, nil
	default:
		content, err = im.source.objects.read(blobKind, im.source.name(c.id))
	}
	if err == nil && isShared(c.path) {
		content, err = im.besideOwnLines(ctx, c.path, base, content)
	}
	put.Base64 = &content
	return put, err
}

// besideOwnLines adds the lines of the source's top .gitignore or .gitattributes to the repository's file. The
// repository's own lines stay, since they keep secrets out and send documents to LFS.
func (im *importer) besideOwnLines(ctx context.Context, path string, base int64, imported []byte) ([]byte, error) {
	var current []byte
	file, err := im.repo.File(ctx, models.GetFileParams{Path: path, Version: &base})
	if err == nil {
		defer file.Close()
		current, err = io.ReadAll(file)
	}
	if err != nil && !bothy.HasCode(err, bothy.CodeNotFound) {
		return nil, err
	}
	before, rest, _ := bytes.Cut(current, []byte(importedStart))
	var after []byte
	if end := bytes.LastIndex(rest, []byte(importedEnd)); end >= 0 {
		after = rest[end+len(importedEnd):]
	}
	joined := endLine(append([]byte{}, before...))
	imported = bytes.TrimPrefix(imported, []byte("\ufeff"))
	if len(imported) > 0 {
		joined = append(endLine(append(append(joined, importedStart...), imported...)), importedEnd...)
	}
	return append(joined, after...), nil
}

func endLine(text []byte) []byte {
	if len(text) > 0 && text[len(text)-1] != '\n' {
		return append(text, '\n')
	}
	return text
}
