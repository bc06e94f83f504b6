package wordfile

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// settings is what some properties mean, in one spelling, by keys such as "b" and "ind.left". An empty value is the default.
type settings map[string]string

// unnoticed are the properties that programs add and drop by themselves, and that hardly show.
const unnoticed = "lang noProof webHidden bCs iCs szCs kern snapToGrid widowControl suppressAutoHyphens overflowPunct autoSpaceDE autoSpaceDN " +
	"adjustRightInd kinsoku wordWrap textAlignment cnfStyle divId tblLook hideMark formProt docGrid noEndnote printerSettings cs w14:ligatures"

func isOn(element *etree.Element) bool {
	return element != nil && !listed("0 false off", opc.Attr(element, "val"))
}

func (s settings) read(item node) {
	element := item.element
	switch name := propertyName(element); {
	case listed(unnoticed, name):
	case isStyleReference(name):
		s[name] = item.doc.styles.nameOf(opc.Attr(element, "val"))
		if listed("normal defaultparagraphfont normaltable framecontents tablecontents", strings.ReplaceAll(s[name], " ", "")) {
			s[name] = ""
		}
	case name == "numPr":
		if list := opc.Child(element, "numId"); list != nil {
			s["numPr.list"] = item.doc.lists.idOf(opc.Attr(list, "val"))
		}
		s["numPr.level"] = plain(value(element, "ilvl"))
	case name == "rPr":
		// Of a paragraph's mark, only a tracked change shows.
		for _, change := range opc.Find(element, "ins", "del", "moveFrom", "moveTo") {
			s["rPr."+change.Tag] = "tracked"
		}
	case name == "rFonts":
		if font := cmp.Or(opc.Attr(element, "asciiTheme"), opc.Attr(element, "ascii")); font != "" {
			s[name] = strings.NewReplacer("HAnsi", "", "Ascii", "").Replace(font)
		}
	case name == "shd":
		s[name] = joined(" ", plain(opc.Attr(element, "fill")), plain(strings.TrimPrefix(opc.Attr(element, "val"), "clear")))
	case name == "color", name == "u":
		s[name] = plain(opc.Attr(element, "val"))
	case name == "vMerge":
		s[name] = cmp.Or(opc.Attr(element, "val"), "continue")
	case name == "tabs":
		for _, stop := range element.ChildElements() {
			s["tabs."+opc.Attr(stop, "pos")] = strings.TrimPrefix(side(opc.Attr(stop, "val")), "clear") + plain(opc.Attr(stop, "leader"))
		}
	case strings.HasSuffix(name, "Change"), name == "ins", name == "del":
		s[name] = "by " + opc.Attr(element, "author")
	default:
		s.readParts(name, element)
	}
}

// readParts is for a property whose attributes and children are inherited one by one.
func (s settings) readParts(name string, element *etree.Element) {
	if len(element.Attr) == 0 && len(element.Child) == 0 && !listed("cols pgNumType ind spacing pBdr tcBorders tblBorders tcMar tblCellMar", name) {
		s[name] = "on"
	}
	isAbsentBorder := strings.Contains(name, ".") && listed("nil none", opc.Attr(element, "val"))
	for _, attr := range element.Attr {
		key := name + "." + side(attr.Key)
		switch {
		case attr.Space == "xmlns", strings.HasPrefix(attr.Key, "theme"):
		case attr.Key == "val":
			s[name] = plainValue(name, attr.Value)
		case isAbsentBorder:
			s[key] = ""
		case attr.Key == "hanging" && plain(attr.Value) != "":
			s[name+".firstLine"] = "-" + attr.Value
		case attr.Key == "hanging":
			s[name+".firstLine"] = cmp.Or(s[name+".firstLine"], "")
		default:
			s[key] = plainValue(key, attr.Value)
		}
	}
	for _, child := range element.ChildElements() {
		s.readParts(name+"."+side(child.Tag), child)
	}
}

func side(name string) string {
	switch name {
	case "start":
		return "left"
	case "end":
		return "right"
	}
	return name
}

func plain(text string) string {
	text = strings.ToLower(text)
	if listed("0 false off none auto nil", text) {
		return ""
	}
	return text
}

func plainValue(key, text string) string {
	const defaults = "jc=left spacing.line=240 vertAlign=baseline type=nextpage pgSz.orient=portrait cols.num=1 cols.equalWidth=true cols.equalWidth=1 " +
		"textDirection=lrtb pgNumType.fmt=decimal vAlign=top gridSpan=1 w=100 trHeight.hRule=atleast outlineLvl=9 tblLayout.type=autofit"
	switch text = side(strings.ToLower(text)); {
	case listed(defaults, key+"="+text), listed("pgSz.code cols.space", key):
		return ""
	case key == "outlineLvl":
		return text
	case text == "true", text == "1" && !strings.Contains(key, "."):
		return "on"
	}
	return plain(text)
}

// sameSetting allows for the rounding of lengths, which are in twentieths of a point.
func sameSetting(key, a, b string) bool {
	const rounding = 3
	if a == b || !strings.Contains(key, ".") && key != "trHeight" {
		return a == b
	}
	if (key == "pgMar.header" || key == "pgMar.footer") && (a == "" || b == "") {
		// LibreOffice forgets these where there is no header or footer.
		return true
	}
	first, err := strconv.Atoi(cmp.Or(a, "0"))
	second, otherErr := strconv.Atoi(cmp.Or(b, "0"))
	const long = 40
	return err == nil && otherErr == nil && max(first, -first) > long && max(first-second, second-first) <= rounding
}
