package book

import (
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// readOthers reads the parts of a sheet that are compared only as wholes.
func (s *Sheet) readOthers() {
	for _, extension := range opc.Children(opc.Child(s.root, "extLst"), "ext") {
		f := &Feature{Kind: "extension", Name: opc.Attr(extension, "uri"), Named: true, Fragile: true, Refs: textRefs(opc.Find(extension, "f", "sqref"), s.Touch)}
		if inner := extension.ChildElements(); len(inner) > 0 {
			f.Name = inner[0].Tag
		}
		f.Text, f.Quiet = strconv.Itoa(len(opc.Find(extension, "sqref")))+" ranges", len(f.Refs) == 0
		if s.addElement(extension, f); strings.HasPrefix(f.Name, "slicer") || strings.HasPrefix(f.Name, "timeline") {
			f.Remove, f.CopyTo = nil, nil
		}
	}
	for _, element := range s.root.ChildElements() {
		switch element.Tag {
		case "picture", "legacyDrawingHF", "customProperties":
			s.addSole(element, &Feature{Kind: "part " + element.Tag, Fragile: true, Quiet: element.Tag == "customProperties"})
		case "controls", "oleObjects", "AlternateContent", "scenarios", "dataConsolidate", "customSheetViews", "cellWatches":
			detail := s.book.pack.Canonical(s.part, element)
			s.Features = append(s.Features, &Feature{Kind: "controls or embedded objects", Name: element.Tag, Named: true, Fragile: true, Pinned: true, Detail: detail})
		}
	}
	for _, relation := range s.book.pack.Relations(s.part) {
		if relation.Kind() == "pivotTable" {
			s.readPivotTable(relation.Target)
		}
	}
}

func (s *Sheet) readPivotTable(part string) {
	pack := s.book.pack
	table, cachePart := pack.XML(part), pack.Related(part, "pivotCacheDefinition")
	f := &Feature{Kind: "pivot table", Name: opc.Attr(table, "name"), Named: true, Detail: pack.Canonical(part, table, "location", "cacheId", "uid")}
	for _, field := range opc.Find(table, "field", "pageField", "dataField") {
		if opc.Attr(field, "x") != "-2" {
			f.Text = words(f.Text, field.Parent().Tag, opc.Attr(field, "x"), opc.Attr(field, "fld"), settings(field, "subtotal=sum"))
		}
	}
	cache := pack.XML(cachePart)
	f.dropResults = func() {
		cache.CreateAttr("refreshOnLoad", "1")
		pack.Touch(cachePart)
	}
	if source := opc.Child(cache, "cacheSource", "worksheetSource"); opc.Attr(source, "name") != "" {
		f.Refs = []*Ref{{Text: opc.Attr(source, "name"), set: func(name string) {
			source.CreateAttr("name", name)
			f.dropResults()
		}}}
	} else if opc.Attr(source, "ref") != "" && opc.RelationID(source) == "" {
		f.Refs = []*Ref{sourceRef(source, f.dropResults)}
	}
	s.Features = append(s.Features, f)
	// Each program lays the table out again, so its extent is nobody's change.
	if location := opc.Child(table, "location"); location != nil {
		s.Features = append(s.Features, &Feature{Kind: f.Kind, Passive: true, Rigid: true, Refs: []*Ref{attrRef(location, "ref", func() { pack.Touch(part) })}})
	}
}

func sourceRef(source *etree.Element, touch func()) *Ref {
	return &Ref{Text: formula.Qualify(opc.Attr(source, "sheet"), opc.Attr(source, "ref")), set: func(text string) {
		for _, token := range formula.Parse(text).References() {
			source.CreateAttr("sheet", token.Sheet)
			source.CreateAttr("ref", token.Text)
		}
		touch()
	}}
}

// readAttachments reads the parts that hang on the workbook or on the package, such as macros.
func (b *Book) readAttachments() {
	const readElsewhere = "officeDocument worksheet chartsheet dialogsheet xlMacrosheet xlIntlMacrosheet styles sharedStrings calcChain sheetMetadata " +
		"externalLink pivotCacheDefinition slicerCache timelineCache core-properties extended-properties extendedProperties thumbnail origin revisionHeaders usernames volatileDependencies"
	for _, owner := range []string{opc.Root, b.part} {
		for _, relation := range b.pack.Relations(owner) {
			if !slices.Contains(strings.Fields(readElsewhere), relation.Kind()) && !relation.External && b.pack.Has(relation.Target) {
				b.readAttachment(owner, relation)
			}
		}
	}
}

func (b *Book) readAttachment(owner string, relation opc.Relation) {
	digest := b.pack.Digest(relation.Target)[:12]
	f := &Feature{Kind: "part " + relation.Kind(), Named: true, Fragile: true, Detail: digest, Remove: func() { b.pack.Unrelate(owner, relation.ID) }}
	switch relation.Kind() {
	case "vbaProject":
		f.Kind, f.Text = Macros, "content "+digest
	case "theme":
		f.Kind, f.Text, f.Detail = "theme", "#"+strings.Join(b.Styles.palette.theme, " #"), ""
		f.Quiet = true
	case "customXml":
		f.Name = digest
	case "custom-properties":
		f.Kind, f.Detail = "custom properties", ""
		var properties []string
		for _, property := range opc.Find(b.pack.XML(relation.Target), "property") {
			if values := property.ChildElements(); len(values) > 0 && opc.Attr(property, "name") != "AppVersion" {
				properties = append(properties, opc.Attr(property, "name")+"="+strings.NewReplacer("true", "1", "false", "0").Replace(values[0].Text()))
			}
		}
		slices.Sort(properties)
		f.Text, f.Passive = words(properties...), len(properties) == 0
	}
	f.CopyTo = func(to *Book, _ *Sheet) {
		target := opc.Root
		if owner != opc.Root {
			target = to.part
		}
		for _, empty := range to.pack.Relations(target) {
			if empty.Type == relation.Type && f.Name == "" {
				to.pack.Unrelate(target, empty.ID)
			}
		}
		to.pack.ImportRelation(target, b.pack, relation)
		if relation.Kind() == "vbaProject" {
			to.pack.SetContentType(to.part, b.pack.ContentType(b.part))
		}
	}
	b.Features = append(b.Features, f)
}
