package axis

func lineAt(lines []line, i int) line {
	if i < 0 || i >= len(lines) {
		return line{}
	}
	return lines[i]
}

func (a *aligner) costInPlace() (cost int) {
	for i := range max(len(a.before), len(a.after)) {
		cost += differences(lineAt(a.before, i), lineAt(a.after, i))
	}
	// People insert above a footer, and do not write it again lower down.
	if last := lineAt(a.before, len(a.before)-1); last.hasText && len(a.after) > len(a.before) && last.sum == a.after[len(a.after)-1].sum {
		cost += structureCost
	}
	return cost
}

// costOf counts the cells that an alignment takes for changed, and its runs of inserted and of deleted lines.
func (a *aligner) costOf(to []int, offset int) (cost int) {
	paired := make([]bool, max(len(a.after), len(to)+offset))
	for i, image := range to {
		if image != Gone {
			cost, paired[image] = cost+differences(lineAt(a.before, i), lineAt(a.after, image)), true
		} else if i == 0 || to[i-1] != Gone {
			cost += structureCost
		}
	}
	for i := range paired {
		if !paired[i] && i < len(to)+offset && (i == 0 || paired[i-1]) {
			cost += structureCost
		}
		if !paired[i] {
			cost += len(lineAt(a.after, i).tokens)
		}
	}
	return cost
}

// movesANamedLine reports whether the alignment shifts a line that has a text which no other line has.
func (a *aligner) movesANamedLine() bool {
	texts := map[uint64]occurrence{}
	for version, lines := range [][]line{a.before, a.after} {
		for i, l := range lines {
			for _, token := range l.tokens {
				if token.Kind == Text || token == l.name && l.hasText {
					texts[token.Hash] = texts[token.Hash].note(version, i)
				}
			}
		}
	}
	for _, found := range texts {
		if p, unique := found.only(); unique && p.before != p.after && a.to[p.before] == p.after {
			return true
		}
	}
	return false
}

// stayInPlace takes every change for an edit. If a shift explains them as well, the lines that it would move are doubtful.
func (a *aligner) stayInPlace(isTie bool) {
	if !isTie {
		clear(a.doubtful)
	}
	for i, image := range a.to {
		if isTie && image != i && len(lineAt(a.before, i).tokens) > 0 && differences(a.before[i], lineAt(a.after, i)) > 0 {
			a.doubtful[i] = true
		}
		a.to[i] = i
	}
}

func (a *aligner) rewritten(d Direction) map[int]bool {
	found := map[int]bool{}
	for i, from := range a.before {
		to := lineAt(a.after, a.to[i])
		isRenamed := from.name != to.name && (from.name.Kind == Text || from.hasText && d == Rows)
		keptLittle := 3*shared(from, to) < from.values || d == Rows && from.values-shared(from, to) > 1
		if a.to[i] != Gone && from.values > 1 && (isRenamed || to.values == 0) && keptLittle {
			found[i] = true
		}
	}
	return found
}
