package wordfile

import (
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/opc"
)

// mergeStyles gives the host the styles that the donor added or changed. One that the donor removed stays.
func (m *merger) mergeStyles(w *writer) {
	donorUses, hostUses := m.donor.usedStyles(), m.host.usedStyles()
	for _, name := range keysOf(m.donor.styles.byName) {
		v := each3(m.three, func(d *document) node { return d.styles.at(d.styles.byName[name]) })
		switch written := each3(v, node.canonical); {
		case written.donor == written.base, written.donor == written.host, !m.isExact(m.donor) && !donorUses[name]:
		case v.host.element == nil:
			w.style(opc.Attr(v.donor.element, "styleId"))
		case v.base.element == nil && !hostUses[name] && !m.isExact(m.host):
			// The host's program has added a style of that name by itself.
			w.replaceChildren(v.host, w.items(m.host.styles.node, v.donor.asFormat("style", styleContext{})))
		default:
			m.mergeStyle(w, v, "style "+value(v.donor.element, "name"))
		}
	}
	for _, tag := range []string{"rPr", "pPr"} {
		v := each3(m.three, func(d *document) *format { return d.styles.defaultFormat(tag).formatOf(tag, styleContext{}) })
		if !m.isExact(m.donor) && !m.isExact(m.host) && m.host.program != m.donor.program {
			continue
		}
		if merged := m.format(v, 0, func() string { return "the default formatting" }); merged != v.host {
			root := w.ensurePart("styles")
			holder := opc.Ensure(opc.Ensure(root.element, "docDefaults", []string{"docDefaults", "latentStyles", "style"}), tag+"Default", []string{"rPrDefault", "pPrDefault"})
			w.replaceChildren(root.at(opc.Ensure(holder, tag, []string{tag})), w.items(root, merged))
		}
	}
}

func (m *merger) mergeStyle(w *writer, v three[node], within string) {
	root := m.host.styles.node
	order := strings.Fields(propertyOrder("style"))
	rest := each3(v, func(style node) *format {
		found := &format{doc: style.doc, tag: "style"}
		for _, item := range style.asFormat("style", styleContext{}).items {
			if listed("basedOn next tblPr trPr tcPr tblStylePr", item.element.Tag) && m.isExact(m.donor) {
				found.items = append(found.items, item)
			}
		}
		return found
	})
	if merged := m.format(rest, 0, func() string { return within }); merged != rest.host {
		for _, item := range rest.host.items {
			defer opc.Detach(item.element)
		}
		for _, element := range w.items(root, merged) {
			opc.Insert(v.host.element, element, order)
		}
		w.pkg.Touch(root.part)
	}
	for _, tag := range []string{"pPr", "rPr"} {
		formats := each3(v, func(style node) *format { return style.doc.styles.definition(style.element, tag) })
		if merged := m.format(formats, 0, func() string { return within }); merged != formats.host {
			w.replaceChildren(root.at(opc.Ensure(v.host.element, tag, order)), w.items(root, merged))
		}
	}
}

// mergeLists gives the host the donor's changes to the look of the lists that both have.
func (m *merger) mergeLists(w *writer) {
	own, from := &m.host.lists, &m.donor.lists
	inHost := map[string]string{}
	for number, old := range own.inBase {
		inHost[old] = number
	}
	for _, number := range keysOf(from.inBase) {
		old := from.inBase[number]
		target := inHost[old]
		if own.definitionOf(target) == nil || !from.redefines(number, &m.base.lists, old) || !from.redefines(number, own, target) {
			continue
		}
		texts := three[string]{m.base.lists.describe(old), own.describe(target), from.describe(number)}
		if own.redefines(target, &m.base.lists, old) && !m.takesDonor(office.BothEdited, 0, "the look of list "+old, texts) {
			continue
		}
		w.replaceLevels(own.definitionOf(target), from.definitionOf(number), "lvl")
		w.replaceLevels(own.lists[target], from.lists[number], "lvlOverride")
	}
}

func (l *listSheet) describe(number string) string {
	return l.marker(number, "0") + ", " + l.marker(number, "1") + " [" + l.sum(number)[:6] + "]"
}

func (w *writer) replaceLevels(own, wanted *etree.Element, tag string) {
	root := w.ensurePart("numbering")
	for _, level := range opc.Children(own, tag) {
		opc.Detach(level)
	}
	for _, level := range opc.Children(wanted, tag) {
		own.AddChild(w.copyOf(root, w.donor.lists.at(level)))
	}
}
