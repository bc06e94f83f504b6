package read

import (
	"bytes"
	"cmp"
	"context"
	"unicode/utf8"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/read/blame"
)

// maxPageParts ends a page of wide rows early.
const maxPageParts = 50_000

// blameKey names a file as a version left it.
type blameKey struct {
	repo, scope, path string
	epoch, version    int64
}

// Blame says who wrote each line of a file, and each part of a line, by the journal and not by what commits claim.
func (r *Reader) Blame(ctx context.Context, path string) (models.BlamePage, error) {
	page := models.BlamePage{Items: []models.BlameLine{}}
	file, err := r.findFile(r.resolve(path))
	if err != nil {
		return page, err
	}
	if officeKind(file) != "" {
		if page, isDone, err := r.blameOffice(ctx, file); isDone || err != nil {
			return page, err
		}
	}
	content, err := r.loadForComparison(ctx, file)
	if err != nil {
		return page, err
	}
	if content.pending {
		return page, notReady(file.path)
	} else if content.missing != "" {
		return page, problem.New(problem.InvalidRequest, "%q %s, so it has no lines to blame", file.path, content.missing).WithHint("Ask for the path's history instead.")
	}
	pieces, err := r.trace(ctx, file.path, content)
	if err != nil {
		return page, err
	}
	text, encoding := content.toCompare()
	var number, offset, parts int
	for line := range bytes.Lines(text) {
		if len(page.Items) == r.limit || parts > maxPageParts {
			page.Next = r.next("", int64(number))
			break
		}
		if number >= int(r.cursor.Number) {
			item := r.blameLine(pieces, offset, line, encoding)
			item.Line = number + 1
			page.Items, parts = append(page.Items, item), parts+len(item.Parts)
		}
		number, offset = number+1, offset+len(line)
	}
	return page, nil
}

func (r *Reader) blameLine(pieces blame.Pieces, offset int, line []byte, encoding textcode.Encoding) models.BlameLine {
	newest, parts := pieces.Line(offset, line)
	line = bytes.TrimRight(line, "\r\n")
	by := r.history.Author(int64(newest.Version))
	item := models.BlameLine{
		Text: string(encoding.Decode(line)), Guessed: !encoding.Certain() && !textcode.IsASCII(line), OrEarlier: newest.OrEarlier,
		Version: by.Version, User: by.User, Agent: by.Agent, Run: by.Run, Time: by.Time,
	}
	if len(parts) < 2 {
		return item
	}
	var passedBytes, passedRunes int
	runesBefore := func(at int) int {
		passedRunes += utf8.RuneCount(encoding.Decode(line[passedBytes:at]))
		passedBytes = at
		return passedRunes
	}
	for _, part := range parts {
		end := min(part.End, len(line))
		words := bytes.TrimLeft(line[min(part.Start, end):end], " \t")
		start := end - len(words)
		words = bytes.TrimRight(words, " \t")
		by := r.history.Author(int64(part.Version))
		item.Parts = append(item.Parts, models.BlamePart{
			Text: string(encoding.Decode(words)), Start: runesBefore(start), End: runesBefore(start + len(words)), OrEarlier: part.OrEarlier,
			Version: by.Version, User: by.User, Agent: by.Agent, Run: by.Run, Time: by.Time,
		})
	}
	return item
}

// trace walks back through the versions that changed a file until every piece is accounted for.
func (r *Reader) trace(ctx context.Context, path string, content comparedFile) (blame.Pieces, error) {
	key := blameKey{r.grant.Repo.ID, r.scope.Key(), path, r.state.Epoch, r.history.LastChange(path, r.Version)}
	if known, cached := r.service.blames.Get(key); cached {
		return known, nil
	}
	text, encoding := content.toCompare()
	trace := blame.Start(content.formatAt(path), text)
	for at := key; !trace.Done(); {
		before, appendedTo, err := r.changeAt(ctx, at)
		if err != nil {
			return nil, err
		}
		wrote := blame.Origin{Version: uint32(at.version), OrEarlier: before != "" && at.version <= r.state.Oldest}
		var earlier comparedFile
		if !wrote.OrEarlier && content.canBeCutTo(appendedTo, encoding) && trace.BackOverAppend(len(content.text)-appendedTo, wrote) {
			earlier = comparedFile{kind: kindText, text: content.text[:appendedTo]}
		} else {
			earlier, err = r.fileBefore(ctx, at.version, before)
			if err != nil {
				return nil, err
			}
			text, encoding = earlier.toCompare()
			trace.Back(content.formatAt(at.path), text, wrote)
		}
		at, content = blameKey{r.grant.Repo.ID, r.scope.Key(), before, r.state.Epoch, r.history.LastChange(before, at.version-1)}, earlier
		if known, cached := r.service.blames.Get(at); cached {
			trace.Recall(known)
		}
	}
	r.service.blames.Add(key, trace.Pieces(), trace.Pieces().Size())
	return trace.Pieces(), nil
}

// formatAt returns the format of a file's text. A document's parsed text has only lines.
func (f comparedFile) formatAt(path string) format.Format {
	if f.kind == kindDocument {
		return format.Lines
	}
	return format.Of(path)
}

// canBeCutTo reports whether a file's first bytes, were they a file, would be compared as they are in the whole.
func (f comparedFile) canBeCutTo(size int, encoding textcode.Encoding) bool {
	// A byte order mark is dropped only from a text that is valid.
	sameEncoding := encoding == textcode.UTF8 || !encoding.Certain() && !bytes.HasPrefix(f.text, []byte(textcode.ByteOrderMark))
	return f.kind == kindText && size > 0 && size < len(f.text) && sameEncoding
}

// changeAt returns a file's path before a version changed it, or "" if that added it, and the change's AppendedTo.
func (r *Reader) changeAt(ctx context.Context, at blameKey) (before string, appendedTo int, err error) {
	entry, err := r.history.Entry(at.version)
	for _, change := range entry.Changes {
		if change.Path == at.path && change.Op != journal.Add {
			before, appendedTo = cmp.Or(change.From, change.Path), int(change.AppendedTo)
		}
	}
	return before, appendedTo, cmp.Or(err, ctx.Err())
}

// fileBefore returns what was at a path before a version, if that is retained.
func (r *Reader) fileBefore(ctx context.Context, version int64, path string) (content comparedFile, err error) {
	if path == "" || version <= r.state.Oldest {
		return content, nil
	}
	file, err := r.fileIn(r.history.Tree(version-1), path)
	if err != nil {
		return content, err
	}
	content, err = r.loadForComparison(ctx, file)
	if content.pending {
		err = notReady(path)
	}
	return content, err
}
