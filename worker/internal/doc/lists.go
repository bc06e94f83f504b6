package doc

import (
	"cmp"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/numbering"
	"bothy.example/bothy/worker/internal/ole"
)

// lists is keyed by the number, starting at 1, by which paragraphs refer to a list.
type lists map[int]*numbering.Override

func (r *reader) readLists() lists {
	const definitionBytes, overrideBytes = 28, 16
	l := lists{}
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
			if isSimple := definition.U8(26)&1 != 0; isSimple {
				break
			}
		}
	}
	count = min(overrides.U32(0), len(overrides)/overrideBytes)
	levels = overrides.From(4 + count*overrideBytes)
	for i := range count {
		override := overrides.From(4 + i*overrideBytes)
		list := &numbering.Override{List: byID[override.U32(0)], Levels: map[int]numbering.Level{}, Starts: map[int]int{}}
		levels = readOverrides(list, override.U8(12), levels.From(4))
		if list.List != nil {
			l[i+1] = list
		}
	}
	return l
}

// readOverrides reads the levels (LFOLVL) that one list overrides.
func readOverrides(list *numbering.Override, count int, stored ole.Bytes) (rest ole.Bytes) {
	const levelMask, hasStart, hasFormat = 0x0f, 0x10, 0x20
	for range count {
		level := numbering.Level{Start: stored.U16(0)}
		flags := stored.U8(4)
		stored = stored.From(8)
		if flags&hasFormat != 0 {
			level, stored = readLevel(stored)
			list.Levels[flags&levelMask] = level
		}
		if flags&hasStart != 0 {
			list.Starts[flags&levelMask] = level.Start
		}
	}
	return stored
}

// styleOf returns the style that a number format (MSONFC) stands for.
func styleOf(format int) numbering.Style {
	return cmp.Or(map[int]numbering.Style{
		0: numbering.Decimal, 1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 5: "ordinal", 6: "cardinalText",
		7: "ordinalText", 8: "hex", 9: "chicago", 10: "ideographDigital", 11: "japaneseCounting", 14: "decimalFullWidth",
		15: "decimalHalfWidth", 18: "decimalEnclosedCircle", 19: "decimalFullWidth2", 20: "aiueoFullWidth", 21: "irohaFullWidth",
		22: numbering.PaddedDecimal, 23: numbering.Bullet, 24: "ganada", 25: "chosung", 26: "decimalEnclosedFullstop",
		27: "decimalEnclosedParen", 28: "decimalEnclosedCircleChinese", 30: "ideographTraditional", 31: "ideographZodiac",
		33: "taiwaneseCounting", 35: "taiwaneseCountingThousand", 37: "chineseCounting", 39: "chineseCountingThousand", 47: "hebrew2",
		51: "hindiNumbers", 54: "thaiNumbers", 57: "numberInDash", 58: "russianLower", 59: "russianUpper", 255: numbering.None,
	}[format], "other")
}

func readLevel(stored ole.Bytes) (level numbering.Level, rest ole.Bytes) {
	level.Start = stored.U16(0)
	const legal, limitsRestart = 0x04, 0x08
	level.Style, level.Legal = styleOf(stored.U8(4)), stored.U8(5)&legal != 0
	if stored.U8(5)&limitsRestart != 0 {
		level.RestartedBy = new(stored.U8(26))
	}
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
	if l[p.list] == nil {
		return ""
	}
	return l[p.list].Next(p.level)
}

func (l lists) reset() {
	for _, list := range l {
		list.Reset()
	}
}
