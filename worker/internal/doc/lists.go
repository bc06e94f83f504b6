package doc

import (
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/numbering"
	"bothy.example/bothy/worker/internal/ole"
)

// fromStyle means that a paragraph names no list, and so takes its list from its style.
const fromStyle = -1

type lists struct {
	// byNumber is keyed by the number, starting at 1, by which paragraphs refer to a list.
	byNumber map[int]*numbering.List
	byStyle  map[int]listLevel
	// restarts holds the number at which a level restarts. An entry is removed once a paragraph has
	// used it.
	restarts map[numberLevel]int
}

type numberLevel struct{ number, level int }

type listLevel struct {
	list  *numbering.List
	level int
}

func (r *reader) readLists() lists {
	const definitionBytes, overrideBytes, noStyle = 28, 16, 0x0fff
	l := lists{byNumber: map[int]*numbering.List{}, byStyle: map[int]listLevel{}, restarts: map[numberLevel]int{}}
	definitions, overrides := r.structure(listDefinitions), r.structure(listOverrides)
	count := min(definitions.U16(0), len(definitions)/definitionBytes)
	// The levels follow the definitions, beyond their stated size.
	levels := r.table.From(r.word.U32(fibTables+8*listDefinitions) + 2 + count*definitionBytes)
	byID := map[int]*numbering.List{}
	for i := range count {
		definition := definitions.From(2 + i*definitionBytes)
		list := &numbering.List{}
		byID[definition.U32(0)] = list
		for level := range numbering.Levels {
			list.Levels[level], levels = readLevel(levels)
			if style := definition.U16(8 + 2*level); style != noStyle && style != 0 {
				l.byStyle[style] = listLevel{list, level}
			}
			if isSimple := definition.U8(26)&1 != 0; isSimple {
				break
			}
		}
	}
	count = min(overrides.U32(0), len(overrides)/overrideBytes)
	levels = overrides.From(4 + count*overrideBytes)
	for i := range count {
		override := overrides.From(4 + i*overrideBytes)
		l.byNumber[i+1] = byID[override.U32(0)]
		levels = l.readRestarts(i+1, override.U8(12), levels.From(4))
	}
	return l
}

// readRestarts reads the levels (LFOLVL) that one list overrides.
func (l lists) readRestarts(number, count int, stored ole.Bytes) (rest ole.Bytes) {
	const levelMask, hasStart, hasFormat = 0x0f, 0x10, 0x20
	for range count {
		level := numbering.Level{Start: stored.U16(0)}
		flags := stored.U8(4)
		stored = stored.From(8)
		if flags&hasFormat != 0 {
			level, stored = readLevel(stored)
		}
		if flags&hasStart != 0 {
			l.restarts[numberLevel{number, flags & levelMask}] = level.Start
		}
	}
	return stored
}

func readLevel(stored ole.Bytes) (level numbering.Level, rest ole.Bytes) {
	level.Start = stored.U16(0)
	level.Style = map[int]numbering.Style{
		1: numbering.UpperRoman, 2: numbering.LowerRoman, 3: numbering.UpperLetter, 4: numbering.LowerLetter,
		22: numbering.PaddedDecimal, 23: numbering.Bullet, 255: numbering.None,
	}[stored.U8(4)]
	text := stored.From(28 + stored.U8(24) + stored.U8(25))
	var template strings.Builder
	for _, r := range text.Slice(2, 2*text.U16(0)).Text(true) {
		if r < numbering.Levels {
			template.WriteString("%" + strconv.Itoa(int(r)+1))
		} else {
			template.WriteRune(r)
		}
	}
	level.Template = template.String()
	return level, text.From(2 + 2*text.U16(0))
}

// next counts a paragraph in its list and returns its marker, or "" if it is in no list.
func (l lists) next(p paragraph) string {
	in := listLevel{l.byNumber[p.list], p.level}
	if p.list == fromStyle {
		in = l.byStyle[p.style]
	}
	if in.list == nil {
		return ""
	}
	key := numberLevel{p.list, in.level}
	if start, ok := l.restarts[key]; ok {
		in.list.Restart(in.level, start)
		delete(l.restarts, key)
	}
	return in.list.Next(in.level)
}
