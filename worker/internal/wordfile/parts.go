package wordfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/opc"
)

const macros = "vbaProject"

// partGroup is the parts of one kind that are carried whole.
type partGroup struct {
	owner     string
	relations []opc.Relation
	sum       string
}

// otherParts has, by their kinds, the parts that the text does not refer to and that are not merged in another way.
func (d *document) otherParts() map[string]partGroup {
	const merged = "officeDocument styles numbering settings footnotes endnotes comments commentsExtended core-properties custom-properties"
	const bookkeeping = "fontTable webSettings stylesWithEffects people commentsIds commentsExtensible extended-properties thumbnail origin " +
		"header footer image hyperlink diagramDrawing printerSettings intelligence"
	inText := relationsIn(d.main.element)
	groups, sums := map[string]partGroup{}, map[string][]string{}
	for _, owner := range []string{opc.Root, d.main.part} {
		for _, relation := range d.pkg.Relations(owner) {
			kind := relation.Kind()
			if listed(merged, kind) || listed(bookkeeping, kind) || owner != opc.Root && inText[relation.ID] || relation.External || !d.pkg.Has(relation.Target) {
				continue
			}
			groups[kind] = partGroup{owner: owner, relations: append(groups[kind].relations, relation)}
			sums[kind] = append(sums[kind], d.pkg.Digest(relation.Target, "rsidR", "rsidRDefault", "rsidP", "rsidRPr", "paraId", "textId"))
		}
	}
	for kind, group := range groups {
		slices.Sort(sums[kind])
		group.sum = hashed(sums[kind]...)
		groups[kind] = group
	}
	return groups
}

func relationsIn(root *etree.Element) map[string]bool {
	ids := map[string]bool{}
	for element := range opc.Walk(root) {
		for _, attr := range element.Attr {
			if attr.Space != element.Space && opc.IsRelationID(attr) {
				ids[attr.Value] = true
			}
		}
	}
	return ids
}

func partName(kind string) string {
	switch kind {
	case macros:
		return "the macros"
	case "theme":
		return "the theme"
	case "customXml":
		return "the custom XML data"
	case "glossaryDocument":
		return "the building blocks"
	}
	return fmt.Sprintf("the part %q", kind)
}

func (m *merger) mergeParts(w *writer) {
	all := each3(m.three, (*document).otherParts)
	for _, kind := range keysOf(all.base, all.donor) {
		v := each3(all, func(groups map[string]partGroup) partGroup { return groups[kind] })
		// Another program drops and rewrites the parts that it has no use for.
		isCertain := m.isExact(m.donor) || kind == macros
		switch {
		case v.donor.sum == v.base.sum, v.donor.sum == v.host.sum, !isCertain && (v.donor.sum == "" || v.host.sum != v.base.sum):
		case v.host.sum != v.base.sum:
			m.refuse("both sides changed " + partName(kind))
		default:
			w.replaceParts(v.host, v.donor)
		}
	}
	if all.donor[macros].sum != all.base[macros].sum {
		m.host.pkg.SetContentType(m.host.main.part, m.donor.pkg.ContentType(m.donor.main.part))
	}
	m.mergeSettings(w)
	m.mergeBackground(w)
	m.mergeProperties(w)
}

func (w *writer) replaceParts(old, wanted partGroup) {
	for _, relation := range old.relations {
		w.pkg.Unrelate(old.owner, relation.ID)
	}
	owner := w.host.main.part
	if wanted.owner == opc.Root {
		owner = opc.Root
	}
	for _, relation := range wanted.relations {
		relation.ID = ""
		w.pkg.ImportRelation(owner, w.donor.pkg, relation)
	}
}

func (m *merger) mergeSettings(w *writer) {
	// Programs keep their own state in the settings. These are the ones that people set.
	const chosen = "trackRevisions evenAndOddHeaders mirrorMargins gutterAtTop documentProtection writeProtection autoHyphenation " +
		"updateFields displayBackgroundShape removePersonalInformation bookFoldPrinting"
	const state = "rsids zoom view proofState docId shapeDefaults hdrShapeDefaults footnotePr endnotePr activeWritingStyle"
	v := each3(m.three, func(d *document) *format {
		found := &format{doc: d, tag: "settings"}
		root := d.related("settings")
		for _, item := range root.element.ChildElements() {
			if listed(chosen, item.Tag) || m.isExact(m.donor) && !listed(state, item.Tag) && (m.isExact(m.host) || item.Tag != "compat") {
				found.items = append(found.items, root.at(item))
			}
		}
		return found
	})
	merged := m.format(v, 0, func() string { return "the document's settings" })
	if merged == v.host {
		return
	}
	root := w.ensurePart("settings")
	all := &format{doc: m.host, tag: "settings"}
	for _, item := range root.element.ChildElements() {
		all.items = append(all.items, root.at(item))
	}
	names := slices.DeleteFunc(keysOf(v.host.exactly(), merged.exactly()), func(name string) bool { return v.host.exactly()[name] == merged.exactly()[name] })
	w.replaceChildren(root, w.items(root, all.with(names, merged)))
}

func (m *merger) mergeBackground(w *writer) {
	v := each3(m.three, func(d *document) node { return d.main.at(opc.Child(d.main.element, "background")) })
	colours := each3(v, func(n node) string { return strings.TrimPrefix(plain(opc.Attr(n.element, "color")), "ffffff") })
	if colours.donor == colours.base || colours.donor == colours.host ||
		colours.host != colours.base && !m.takesDonor(office.BothEdited, 0, "the colour of the page", colours) {
		return
	}
	opc.Detach(v.host.element)
	if v.donor.element != nil {
		m.host.main.element.InsertChildAt(0, w.copyOf(m.host.main, v.donor))
	}
}

// property is a title, an author or the like. The zero value is one that is not set.
type property struct {
	node
	kind string
}

func (p property) text() string {
	var text strings.Builder
	for element := range opc.Walk(p.element) {
		if element.Tag == "bool" {
			fmt.Fprint(&text, listed("1 true", element.Text()))
		} else {
			text.WriteString(strings.TrimSpace(element.Text()))
		}
	}
	return text.String()
}

func (d *document) properties() map[string]property {
	found := map[string]property{}
	for _, kind := range []string{"core-properties", "custom-properties"} {
		root := d.root(d.pkg.Related(opc.Root, kind))
		for _, element := range root.element.ChildElements() {
			if listed("title subject creator keywords description category contentStatus property", element.Tag) {
				found[cmp.Or(opc.Attr(element, "name"), element.Tag)] = property{root.at(element), kind}
			}
		}
	}
	// LibreOffice stores these among the user's own.
	for name := range strings.FieldsSeq("AppVersion DocSecurity HyperlinksChanged LinksUpToDate ScaleCrop ShareDoc") {
		delete(found, name)
	}
	return found
}

func (m *merger) mergeProperties(w *writer) {
	all := each3(m.three, (*document).properties)
	for _, name := range keysOf(all.base, all.donor) {
		v := each3(all, func(found map[string]property) property { return found[name] })
		texts := each3(v, property.text)
		if texts.donor == texts.base || texts.donor == texts.host || texts.donor == "" && !m.isExact(m.donor) ||
			texts.host != texts.base && (texts.host != "" || m.isExact(m.host)) && !m.takesDonor(office.BothEdited, 0, "the document's property "+name, texts) {
			continue
		}
		if v.host.element != nil {
			opc.Detach(v.host.element)
			w.pkg.Touch(v.host.part)
		}
		if v.donor.element != nil {
			w.addProperty(v.donor)
		}
	}
}

func (w *writer) addProperty(wanted property) {
	part := w.pkg.Related(opc.Root, wanted.kind)
	if part == "" {
		from := w.donor.pkg
		relations := from.Relations(opc.Root)
		relation := relations[slices.IndexFunc(relations, func(r opc.Relation) bool { return r.Target == wanted.part })]
		part = w.pkg.Relation(opc.Root, w.pkg.ImportRelation(opc.Root, from, relation)).Target
		emptyOut(w.pkg.XML(part))
	}
	root := w.pkg.XML(part)
	root.AddChild(opc.Adopt(root, wanted.element))
	for i, custom := range opc.Children(root, "property") {
		// The first two numbers are reserved.
		custom.CreateAttr("pid", fmt.Sprint(i+2))
	}
	w.pkg.Touch(part)
}
