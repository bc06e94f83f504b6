package tree

import (
	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format/prose"
)

// contestSplitSentences is for changes by both sides to neighbours that may be parts of one sentence.
func (m *merger) contestSplitSentences() {
	for _, parent := range m.ids {
		base := m.base.unit(parent)
		if base == nil || base.Kind != content.Paragraph && base.Kind != content.Item || sumOf(m.theirs.unit(parent)) == base.Sum || sumOf(m.mine.unit(parent)) == base.Sum {
			continue
		}
		for _, parts := range prose.MayBeOneSentence(base) {
			var ids []content.ID
			onlyTheirs, onlyMine := false, false
			for _, part := range parts {
				byTheirs, byMine := sumOf(m.theirs.unit(part.ID)) != part.Sum, sumOf(m.mine.unit(part.ID)) != part.Sum
				ids, onlyTheirs, onlyMine = append(ids, part.ID), onlyTheirs || byTheirs && !byMine, onlyMine || byMine && !byTheirs
			}
			if onlyTheirs && onlyMine {
				m.contest(ids...)
			}
		}
	}
}
