package read

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/server/internal/repo/read/blame"
)

// officeBlame is the units of an Office file, and the version that wrote each.
type officeBlame struct {
	units   []office.Unit
	origins []blame.Origin
}

func (b officeBlame) size() int {
	const bytesPerUnit = 32
	size := bytesPerUnit * len(b.units)
	for _, unit := range b.units {
		size += len(unit.Text)
	}
	return size
}

// blameOffice blames a file by its cells, sentences or slides. It reports false if the file cannot be opened.
func (r *Reader) blameOffice(ctx context.Context, file listedFile) (page models.BlamePage, isDone bool, err error) {
	key := blameKey{r.grant.Repo.ID, r.scope.Key(), file.path, r.state.Epoch, r.history.LastChange(file.path, r.Version)}
	found, cached := r.service.officeBlames.Get(key)
	if !cached {
		answer, unreadable, err := r.doOffice(ctx, office.Job{Op: office.OpUnits}, file)
		if unreadable != "" || err != nil {
			return page, false, err
		}
		found = officeBlame{answer.Units, make([]blame.Origin, len(answer.Units))}
		if err := r.traceOffice(ctx, key, file, found.origins); err != nil {
			return page, false, err
		}
		r.service.officeBlames.Add(key, found, found.size())
	}
	page.Items = []models.BlameLine{}
	for first, number := 0, 0; first < len(found.units); number++ {
		end := first + 1
		for end < len(found.units) && found.units[end].Continues {
			end++
		}
		if len(page.Items) == r.limit {
			page.Next = r.next("", int64(number))
			break
		} else if number >= int(r.cursor.Number) {
			page.Items = append(page.Items, r.officeLine(number+1, found.units[first:end], found.origins[first:end]))
		}
		first = end
	}
	return page, true, nil
}

// traceOffice walks back through the versions that changed a file until every unit has its origin.
func (r *Reader) traceOffice(ctx context.Context, at blameKey, file listedFile, origins []blame.Origin) error {
	// open maps each unit that has no origin yet to its index in the version that the walk has reached.
	open := make(map[int]int, len(origins))
	for i := range origins {
		open[i] = i
	}
	for len(open) > 0 {
		before, _, err := r.changeAt(ctx, at)
		if err != nil {
			return err
		}
		var earlier listedFile
		if before != "" && at.version > r.state.Oldest {
			if earlier, err = r.fileIn(r.history.Tree(at.version-1), before); err != nil {
				return err
			}
		}
		if earlier.entry.ID != file.entry.ID {
			var answer office.Answer
			unknown := "it was compacted"
			if officeKind(file, earlier) != "" {
				if answer, unknown, err = r.doOffice(ctx, office.Job{Op: office.OpTrace}, earlier, file); err != nil {
					return err
				}
			}
			settle(open, answer.Trace.Earlier, origins, blame.Origin{Version: uint32(at.version), OrEarlier: before != "" && unknown != ""})
		}
		at, file = blameKey{at.repo, at.scope, before, at.epoch, r.history.LastChange(before, at.version-1)}, earlier
		if known, cached := r.service.officeBlames.Get(at); cached {
			for unit, index := range open {
				origins[unit] = known.origins[index]
			}
			return nil
		}
	}
	return nil
}

// settle gives an origin to the open units that an earlier version lacks, and follows the others into it.
func settle(open map[int]int, earlier []int, origins []blame.Origin, wrote blame.Origin) {
	for unit, index := range open {
		if index < len(earlier) && earlier[index] >= 0 {
			open[unit] = earlier[index]
		} else {
			origins[unit] = wrote
			delete(open, unit)
		}
	}
}

func (r *Reader) officeLine(number int, units []office.Unit, origins []blame.Origin) models.BlameLine {
	newest := slices.MaxFunc(origins, func(a, b blame.Origin) int { return int(a.Version) - int(b.Version) })
	by := r.history.Author(int64(newest.Version))
	line := models.BlameLine{Line: number, OrEarlier: newest.OrEarlier, Version: by.Version, User: by.User, Agent: by.Agent, Run: by.Run, Time: by.Time}
	for first, start := 0, 0; first < len(units); {
		text, end := "", first
		for ; end < len(units) && origins[end] == origins[first]; end++ {
			text += units[end].Text
		}
		words := strings.TrimSpace(text)
		indent := utf8.RuneCountInString(text[:strings.Index(text, words)])
		by := r.history.Author(int64(origins[first].Version))
		line.Parts = append(line.Parts, models.BlamePart{
			Text: words, Start: start + indent, End: start + indent + utf8.RuneCountInString(words), OrEarlier: origins[first].OrEarlier,
			Version: by.Version, User: by.User, Agent: by.Agent, Run: by.Run, Time: by.Time,
		})
		line.Text, start, first = line.Text+text, start+utf8.RuneCountInString(text), end
	}
	if len(line.Parts) < 2 {
		line.Parts = nil
	}
	return line
}
