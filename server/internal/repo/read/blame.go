package read

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/linediff"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/journal"
)

// origin is the version that wrote a line.
type origin struct {
	version   uint32
	orEarlier bool
}

// blameKey names a file as a version left it.
type blameKey struct {
	repo, path string
	version    int64
}

// Blame says who wrote each line of a file, by the journal and not by what commits claim.
func (r *Reader) Blame(ctx context.Context, path string) (models.BlamePage, error) {
	page := models.BlamePage{Items: []models.BlameLine{}}
	file, err := r.findFile(pathrule.Clean(path))
	if err != nil {
		return page, err
	}
	done, err := r.limitLargeComparisons(ctx, file)
	if err != nil {
		return page, err
	}
	defer done()
	content, err := r.loadForComparison(ctx, file)
	if err != nil {
		return page, err
	}
	if content.pending {
		return page, notReady(file.path)
	} else if content.missing != "" {
		return page, problem.New(problem.InvalidRequest, "%q %s, so it has no lines to blame", file.path, content.missing).WithHint("Ask for the path's history instead.")
	}
	lines, encoding := content.lines()
	origins, err := r.origins(ctx, file.path, lines)
	if err != nil {
		return page, err
	}
	for i := int(r.cursor.Number); i < len(lines); i++ {
		if len(page.Items) == r.limit {
			page.Next = r.next("", int64(i))
			break
		}
		by := r.history.Author(int64(origins[i].version))
		page.Items = append(page.Items, models.BlameLine{
			Line: i + 1, Text: string(bytes.TrimRight(encoding.Decode(lines[i]), "\r\n")),
			Guessed: !encoding.Certain() && !textcode.IsASCII(lines[i]), OrEarlier: origins[i].orEarlier,
			Version: by.Version, User: by.User, Agent: by.Agent, Run: by.Run, Time: by.Time,
		})
	}
	return page, nil
}

// origins walks back through the versions that changed a file until every line is accounted for.
func (r *Reader) origins(ctx context.Context, path string, lines [][]byte) ([]origin, error) {
	key := blameKey{r.grant.Repo.ID, path, r.history.LastChange(path, r.Version)}
	origins := make([]origin, len(lines))
	// open maps each line of the version being looked at to the line it becomes, or to -1.
	open := make([]int, len(lines))
	for i := range open {
		open[i] = i
	}
	for at := key; slices.ContainsFunc(open, func(line int) bool { return line >= 0 }); {
		known, cached := r.service.blames.Get(at)
		if cached && len(known) == len(open) {
			settle(origins, open, func(i int) origin { return known[i] })
			break
		}
		before, earlier, err := r.linesBefore(ctx, at)
		if err != nil {
			return nil, err
		}
		wrote := origin{version: uint32(at.version), orEarlier: before != "" && at.version <= r.state.Oldest}
		inherited := inherit(earlier, lines, open)
		settle(origins, open, func(int) origin { return wrote })
		at, lines, open = blameKey{r.grant.Repo.ID, before, r.history.LastChange(before, at.version-1)}, earlier, inherited
	}
	r.service.blames.Add(key, origins, 8*len(origins))
	return origins, nil
}

func settle(origins []origin, open []int, by func(i int) origin) {
	for i, line := range open {
		if line >= 0 {
			origins[line] = by(i)
		}
	}
}

// inherit hands the open lines that were already there to the earlier text, and closes them in open.
func inherit(earlier, lines [][]byte, open []int) []int {
	inherited := slices.Repeat([]int{-1}, len(earlier))
	a, b := 0, 0
	for _, hunk := range append(linediff.Diff(earlier, lines), linediff.Hunk{AStart: len(earlier)}) {
		for ; a < hunk.AStart; a, b = a+1, b+1 {
			inherited[a], open[b] = open[b], -1
		}
		a, b = hunk.AEnd, hunk.BEnd
	}
	return inherited
}

// linesBefore returns a file's path before a version changed it, "" if that added it,
// and its lines then if they are retained.
func (r *Reader) linesBefore(ctx context.Context, at blameKey) (path string, lines [][]byte, err error) {
	entry, err := r.history.Entry(at.version)
	if err != nil || ctx.Err() != nil {
		return "", nil, cmp.Or(err, ctx.Err())
	}
	for _, change := range entry.Changes {
		if change.Path == at.path && change.Op != journal.Add {
			path = cmp.Or(change.From, change.Path)
		}
	}
	if path == "" || at.version <= r.state.Oldest {
		return path, nil, nil
	}
	file, err := r.fileIn(r.history.Tree(at.version-1), path)
	if err != nil {
		return "", nil, err
	}
	content, err := r.loadForComparison(ctx, file)
	if content.pending {
		err = notReady(path)
	}
	lines, _ = content.lines()
	return path, lines, err
}
