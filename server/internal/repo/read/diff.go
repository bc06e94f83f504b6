package read

import (
	"cmp"
	"context"
	"fmt"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/textdiff"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

const (
	maxFilePatch = 1 << 20
	maxPagePatch = 4 << 20
	// wordRangeBytes is about what one range adds to a reply.
	wordRangeBytes = 32
)

// Diff compares another version, by default the one before, with the read's.
func (r *Reader) Diff(ctx context.Context, from *int64, scope string) (models.DiffPage, error) {
	page := models.DiffPage{From: *cmp.Or(from, new(r.Version-1)), To: r.Version, Items: []models.FileDiff{}}
	after, err := r.treeAt(page.To)
	if err != nil {
		return page, err
	}
	var before gitstore.ID
	if page.From >= 0 {
		if before, err = r.treeAt(page.From); err != nil {
			return page, err
		}
	}
	changes, err := r.changesBetween(page, before, after, r.resolve(scope))
	if err != nil {
		return page, err
	}
	patched := 0
	for _, change := range changes {
		if change.Path <= r.cursor.Path {
			continue
		}
		if len(page.Items) == r.limit || patched > maxPagePatch {
			page.Next = r.next(page.Items[len(page.Items)-1].Path, 0)
			break
		}
		now, err := r.fileIn(after, change.Path)
		if err != nil {
			return page, err
		}
		item, err := r.compare(ctx, change, before, now)
		if err != nil {
			return page, err
		}
		page.Items, patched = append(page.Items, item), patched+len(item.Patch)*min(2, 1+len(item.Changes))+wordRangeBytes*len(item.Words)
	}
	return page, nil
}

func (r *Reader) changesBetween(page models.DiffPage, before, after gitstore.ID, scope string) ([]journal.Change, error) {
	var differences []gitstore.Difference
	err := r.objects.DiffFiles(before, after, scope, "", func(d gitstore.Difference) error {
		differences = append(differences, d)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if page.From != page.To-1 {
		moved, err := (&journal.MoveFinder{Objects: r.objects}).Find(before, differences, nil)
		return journal.Describe(differences, moved), err
	}
	// One version's own entry also has the moves that its writer stated.
	entry, err := r.history.Entry(page.To)
	moved := map[string]string{}
	for _, change := range entry.Changes {
		moved[change.Path] = change.From
	}
	return journal.Describe(differences, moved), err
}

func (r *Reader) compare(ctx context.Context, change journal.Change, before gitstore.ID, now listedFile) (models.FileDiff, error) {
	item := models.FileDiff{Op: string(change.Op), Path: change.Path, From: change.From, Kind: kindText}
	old, err := r.fileIn(before, cmp.Or(change.From, change.Path))
	if err != nil {
		return item, err
	}
	if old.entry.IsFile() && now.entry.IsFile() && old.entry.Mode != now.entry.Mode {
		item.Note = fmt.Sprintf("the mode changed from %s to %s", modeName(old.entry.Mode), modeName(now.entry.Mode))
	}
	if old.entry.ID == now.entry.ID {
		if now.info.InLFS() {
			item.Kind = kindBinary
		}
		return item, nil
	}
	if officeKind(old, now) != "" {
		unreadable, err := r.compareOffice(ctx, &item, old, now)
		if unreadable == "" || err != nil {
			return item, err
		}
		item.Note = textdiff.Note(item.Note, "only its parsed text is compared, because "+unreadable)
	}
	var sides [2]comparedFile
	for i, file := range []listedFile{old, now} {
		if sides[i], err = r.loadForComparison(ctx, file); err != nil {
			return item, err
		}
		if sides[i].missing != "" {
			item.Kind, item.Note = sides[i].kind, "the file "+sides[i].missing
			return item, nil
		}
	}
	item.Kind = cmp.Or(sides[1].kind, sides[0].kind)
	diff := textdiff.Compare(sides[0].text, sides[1].text, maxFilePatch)
	item.Patch, item.Words, item.Added, item.Removed = diff.Patch, diff.Words, diff.Added, diff.Removed
	if diff.Cut {
		diff.Notes = append(diff.Notes, "the patch is cut at 1 MiB: read the file at both versions for the rest")
	} else if diff.Patch == "" && item.Kind == kindDocument {
		diff.Notes = []string{"the file changed, but its text did not"}
	}
	item.Note = textdiff.Note(item.Note, textdiff.Note(diff.Notes...))
	return item, nil
}

// fileIn describes the file at a path, or nothing.
func (r *Reader) fileIn(tree gitstore.ID, path string) (listedFile, error) {
	entry, err := r.objects.Lookup(tree, path)
	if err != nil || !entry.IsFile() {
		return listedFile{path: path}, err
	}
	return r.describe(path, entry)
}
