package wordfile

import (
	"cmp"
	"maps"
	"slices"

	"bothy.example/bothy/internal/office"
)

// mergeAnnexes merges the annexes that both sides have. Whether one stays is decided by the text that refers to it.
func (m *merger) mergeAnnexes() {
	for _, own := range m.host.annexes {
		v := three[*annex]{m.base.byID[own.id], own, m.donor.byID[own.id]}
		if v.donor == nil || v.base == nil && own.kind != section {
			continue
		}
		merged := *own
		switch {
		case own.kind == section:
			m.mergeSection(v, &merged)
		case own.isDrawing():
			m.mergeDrawing(v, &merged)
		default:
			merged.stories = m.mergeStories(v)
		}
		if v.base != nil && v.donor.resolved != v.base.resolved {
			merged.resolved = v.donor.resolved
		}
		if merged.node != own.node || merged.format != own.format || merged.resolved != own.resolved ||
			!slices.Equal(merged.stories, own.stories) || !maps.Equal(merged.headers, own.headers) {
			m.annexes[own] = &merged
		}
	}
	m.mergeNewSections(m.host, m.donor)
	m.mergeNewSections(m.donor, m.host)
}

// mergeNewSections is for a side that split a section. What the other side did to the section was meant for all its pages.
func (m *merger) mergeNewSections(splitter, other *document) {
	whole := lastSection
	for _, own := range slices.Backward(splitter.sections) {
		if m.base.byID[own.id] != nil {
			whole = own.id
		} else if other.byID[own.id] == nil && other.byID[whole] != nil {
			v := three[*annex]{m.base.byID[whole], own, other.byID[whole]}
			if splitter == m.donor {
				v.host, v.donor = v.donor, v.host
			}
			m.annexes[own] = new(*own)
			m.mergeSection(v, m.annexes[own])
		}
	}
}

func (m *merger) mergeStories(v three[*annex]) (stories []*block) {
	for i := range v.host.stories {
		stories = append(stories, m.story(each3(v, func(a *annex) *block { return a.stories[i] })))
	}
	return stories
}

func (m *merger) mergeDrawing(v three[*annex], merged *annex) {
	boxesFit := len(v.host.stories) == len(v.base.stories) && len(v.donor.stories) == len(v.base.stories)
	changed := func(side *annex) bool {
		return side.redrawnSince(v.base) || !boxesFit && side.shown() != v.base.shown()
	}
	byHost, byDonor := changed(v.host), changed(v.donor)
	isAlike := v.host.looksLike(v.donor) && (!v.host.redrawnSince(v.donor) || !v.donor.redrawnSince(v.host)) && (boxesFit || v.host.shown() == v.donor.shown())
	// What another program did to a chart cannot be told from what its user did, so any change to the data counts.
	data := each3(v, (*annex).data)
	holdsData := v.base.kind == chart || v.base.kind == diagram || v.base.kind == embedded
	switch {
	case !byDonor, byHost && isAlike && (!holdsData || data.host == data.donor):
	case holdsData && data.host != data.base && data.host != data.donor:
		m.refuse("both sides changed the " + v.base.kind + " in " + v.base.paragraph.String())
	case !byHost || m.takesDonor(office.BothEdited, v.base.paragraph.line, v.base.paragraph.String()+", "+v.base.label, each3(v, (*annex).describeDrawing)):
		merged.node, merged.stories = v.donor.node, v.donor.stories
	}
	if boxesFit {
		merged.stories = m.mergeStories(v)
	}
}

func (a *annex) describeDrawing() string {
	return joined(" ", "["+a.label+" "+hashed(a.canonical())[:6]+"]", a.shown())
}

func (m *merger) mergeSection(v three[*annex], merged *annex) {
	v.base = cmp.Or(v.base, m.base.byID[lastSection])
	merged.format = m.format(each3(v, func(a *annex) *format { return a.format }), 0, func() string { return "page setup of " + merged.label })
	merged.headers = maps.Clone(v.host.headers)
	for _, at := range allSlots() {
		headers := each3(v, func(a *annex) *annex { return a.headers[at] })
		keys := each3(headers, func(a *annex) string {
			switch {
			case a == nil, a.headerSum() == "":
				return ""
			case a.edited:
				return a.id + " edited"
			}
			return a.id
		})
		isOne := headers.host != nil && headers.donor != nil && headers.host.id == headers.donor.id
		if isOne || keys.donor == keys.base || keys.donor == keys.host {
			continue
		}
		texts := each3(headers, func(a *annex) string {
			if a == nil {
				return ""
			}
			return a.headerSum()
		})
		if keys.host == keys.base || m.takesDonor(office.BothEdited, 0, at.pages+" "+at.kind+" of "+merged.label, texts) {
			merged.headers[at] = headers.donor
		}
	}
}
