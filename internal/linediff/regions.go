package linediff

// Range is some lines of one version.
type Range struct{ Start, End int }

// Region is the same stretch of three versions.
type Region struct{ Base, Theirs, Mine Range }

// Regions cuts three versions into stretches that no side changed, and stretches of changes that touch.
func Regions(base, theirs, mine [][]byte) (regions []Region) {
	hunks := [2][]Hunk{Diff(base, theirs), Diff(base, mine)}
	// shift is how far each side's lines are from the base's, after the hunks that have been passed.
	var shift [2]int
	var at Region
	cut := func(end int) {
		at = Region{Range{at.Base.End, end}, Range{at.Theirs.End, end + shift[0]}, Range{at.Mine.End, end + shift[1]}}
		regions = append(regions, at)
	}
	for len(hunks[0])+len(hunks[1]) > 0 {
		end := len(base)
		for _, rest := range hunks {
			if len(rest) > 0 {
				end = min(end, rest[0].AStart)
			}
		}
		cut(end)
		for grew := true; grew; {
			grew = false
			for side, rest := range hunks {
				if len(rest) > 0 && rest[0].AStart <= end {
					end, shift[side], hunks[side], grew = max(end, rest[0].AEnd), rest[0].BEnd-rest[0].AEnd, rest[1:], true
				}
			}
		}
		cut(end)
	}
	cut(len(base))
	return regions
}
