package wordfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// styleContext has the ids of the styles that a format inherits from.
type styleContext struct{ paragraph, table string }

type formatKey struct {
	styleContext
	tag, markup string
}

// format is the properties of a run, a paragraph, a part of a table, a section or a style. Equal ones are shared.
type format struct {
	doc *document
	styleContext
	tag   string
	items []node

	// The rest is worked out on demand, once the versions have been linked.
	exact             map[string]string
	sum               string
	direct, effective settings
	differences       map[*format][]string
}

// formatOf reads the child of an element that holds its properties.
func (n node) formatOf(tag string, context styleContext) *format {
	return n.at(opc.Child(n.element, tag)).asFormat(tag, context)
}

func (n node) asFormat(tag string, context styleContext) *format {
	key := formatKey{styleContext: context, tag: tag}
	if n.element != nil && len(n.element.Child) > 0 {
		key.markup = string(opc.Markup(n.element))
	}
	if known := n.doc.formats[key]; known != nil {
		return known
	}
	found := &format{doc: n.doc, styleContext: context, tag: tag}
	if n.element != nil {
		for _, item := range n.element.ChildElements() {
			if !listed("sectPr headerReference footerReference", item.Tag) {
				found.items = append(found.items, n.at(item))
			}
		}
	}
	n.doc.formats[key] = found
	return found
}

// propertyName has a prefix for a property that a later version of Word added.
func propertyName(item *etree.Element) string {
	if parent := item.Parent(); parent != nil && parent.Space != item.Space {
		return item.FullTag()
	}
	return item.Tag
}

func (f *format) item(name string) *etree.Element {
	for _, each := range f.items {
		if each.element.Tag == name {
			return each.element
		}
	}
	return nil
}

func (f *format) isHeading() bool {
	name := f.doc.styles.nameOf(f.paragraph)
	return strings.HasPrefix(name, "heading ") || name == "title"
}

// isHidden reports whether text is formatted as hidden. The format may be nil.
func (f *format) isHidden() bool {
	if f == nil {
		return false
	}
	f.resolve()
	return f.effective["vanish"] != ""
}

// exactly has each property as it is written.
func (f *format) exactly() map[string]string {
	if f.exact == nil {
		f.exact = map[string]string{}
		var all []string
		for _, each := range f.items {
			text := each.canonical()
			f.exact[propertyName(each.element)] += text
			all = append(all, text)
		}
		f.sum = hashed(all...)
	}
	return f.exact
}

// print is the same for formats that are written alike. The format may be nil.
func (f *format) print() string {
	if f == nil {
		return ""
	}
	f.exactly()
	return f.sum
}

// resolve works out what the format means.
func (f *format) resolve() {
	if f.direct != nil {
		return
	}
	f.direct, f.effective = settings{}, settings{}
	for _, each := range f.items {
		f.direct.read(each)
	}
	sheet := &f.doc.styles
	maps.Copy(f.effective, sheet.defaults(f.tag))
	maps.Copy(f.effective, sheet.inherited(f.table, f.tag))
	maps.Copy(f.effective, sheet.inherited(f.paragraph, f.tag))
	maps.Copy(f.effective, sheet.inherited(opc.Attr(f.item("rStyle"), "val"), f.tag))
	maps.Copy(f.effective, f.direct)
}

// changes names the properties that mean something else in another format. A property has not changed if
// it only spells out what it would inherit, or if only the style that it inherits from has changed.
func (f *format) changes(to *format) []string {
	if f == to || f == nil || to == nil || f.print() == to.print() {
		return nil
	}
	names, known := f.differences[to]
	if known {
		return names
	}
	f.resolve()
	to.resolve()
	for _, direct := range []settings{f.direct, to.direct} {
		for key := range direct {
			was, wasSet := f.direct[key]
			now, isSet := to.direct[key]
			if (was != now || wasSet != isSet) && !sameSetting(key, f.effective[key], to.effective[key]) &&
				(wasSet || !f.tableOffers(key, now)) && (isSet || !to.tableOffers(key, was)) {
				name, _, _ := strings.Cut(key, ".")
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	if f.differences == nil {
		f.differences = map[*format][]string{}
	}
	f.differences[to] = slices.Compact(names)
	return f.differences[to]
}

// tableOffers reports whether the table's style gives a setting to some of its cells. LibreOffice copies those into the cells.
func (f *format) tableOffers(key, setting string) bool {
	return f.table != "" && f.doc.styles.offered(f.table)[key+"="+setting]
}

// with returns a copy in which some properties are as another format has them.
func (f *format) with(names []string, from *format) *format {
	isNamed := func(item node) bool { return slices.Contains(names, propertyName(item.element)) }
	merged := &format{doc: f.doc, styleContext: f.styleContext, tag: f.tag, items: slices.DeleteFunc(slices.Clone(f.items), isNamed)}
	for _, item := range from.items {
		if isNamed(item) {
			merged.items = append(merged.items, item)
		}
	}
	order := strings.Fields(propertyOrder(f.tag))
	rank := func(item node) int {
		if i := slices.Index(order, propertyName(item.element)); i >= 0 {
			return i
		}
		return slices.Index(order, "*")
	}
	slices.SortStableFunc(merged.items, func(a, b node) int { return cmp.Compare(rank(a), rank(b)) })
	return merged
}

// describe words some properties for a person who must choose between two formats.
func (f *format) describe(names []string) string {
	f.resolve()
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(f.effective)) {
		if name, _, _ := strings.Cut(key, "."); slices.Contains(names, name) && f.effective[key] != "" {
			parts = append(parts, key+" "+f.effective[key])
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no "+strings.Join(names, ", "))
}

// propertyOrder is the order that the schema demands. A star stands for all other properties.
func propertyOrder(tag string) string {
	switch tag {
	case "pPr":
		return "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd tabs suppressAutoHyphens " +
			"kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind contextualSpacing " +
			"mirrorIndents suppressOverlap jc textDirection textAlignment textboxTightWrap outlineLvl divId cnfStyle * rPr sectPr pPrChange"
	case "rPr":
		return "ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof snapToGrid " +
			"vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText vertAlign rtl cs em lang eastAsianLayout " +
			"specVanish oMath * rPrChange"
	case "tblPr":
		return "tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW jc tblCellSpacing tblInd tblBorders shd " +
			"tblLayout tblCellMar tblLook tblCaption tblDescription * tblPrChange"
	case "trPr":
		return "* ins del trPrChange"
	case "tcPr":
		return "cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection tcFitText vAlign hideMark headers * " +
			"cellIns cellDel cellMerge tcPrChange"
	case "sectPr":
		return "footnotePr endnotePr type pgSz pgMar paperSrc pgBorders lnNumType pgNumType cols formProt vAlign noEndnote titlePg " +
			"textDirection bidi rtlGutter docGrid printerSettings * sectPrChange"
	case "style":
		return "name aliases basedOn next link autoRedefine hidden uiPriority semiHidden unhideWhenUsed qFormat locked * pPr rPr tblPr trPr tcPr tblStylePr"
	}
	return "writeProtection view zoom removePersonalInformation removeDateAndTime doNotDisplayPageBoundaries displayBackgroundShape " +
		"printPostScriptOverText printFractionalCharacterWidth printFormsData embedTrueTypeFonts embedSystemFonts saveSubsetFonts saveFormsData " +
		"mirrorMargins alignBordersAndEdges bordersDoNotSurroundHeader bordersDoNotSurroundFooter gutterAtTop hideSpellingErrors " +
		"hideGrammaticalErrors activeWritingStyle proofState formsDesign attachedTemplate linkStyles stylePaneFormatFilter stylePaneSortMethod " +
		"documentType mailMerge revisionView trackRevisions doNotTrackMoves doNotTrackFormatting documentProtection autoFormatOverride " +
		"styleLockTheme styleLockQFSet defaultTabStop autoHyphenation consecutiveHyphenLimit hyphenationZone doNotHyphenateCaps showEnvelope " +
		"summaryLength clickAndTypeStyle defaultTableStyle evenAndOddHeaders bookFoldRevPrinting bookFoldPrinting bookFoldPrintingSheets " +
		"drawingGridHorizontalSpacing drawingGridVerticalSpacing displayHorizontalDrawingGridEvery displayVerticalDrawingGridEvery " +
		"doNotUseMarginsForDrawingGridOrigin drawingGridHorizontalOrigin drawingGridVerticalOrigin doNotShadeFormData noPunctuationKerning " +
		"characterSpacingControl printTwoOnOne strictFirstAndLastChars noLineBreaksAfter noLineBreaksBefore savePreviewPicture " +
		"doNotValidateAgainstSchema saveInvalidXml ignoreMixedContent alwaysShowPlaceholderText doNotDemarcateInvalidXml saveXmlDataOnly " +
		"useXSLTWhenSaving saveThroughXslt showXMLTags alwaysMergeEmptyNamespace updateFields hdrShapeDefaults footnotePr endnotePr compat " +
		"docVars rsids m:mathPr attachedSchema themeFontLang clrSchemeMapping doNotIncludeSubdocsInStats doNotAutoCompressPictures forceUpgrade " +
		"captions readModeInkLockDown smartTagType shapeDefaults doNotEmbedSmartTags decimalSymbol listSeparator *"
}
