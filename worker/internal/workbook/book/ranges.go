package book

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// readRanges reads the features that cover some cells.
func (s *Sheet) readRanges() {
	for _, merged := range opc.Children(opc.Child(s.root, "mergeCells"), "mergeCell") {
		s.addElement(merged, &Feature{Kind: MergedCells, Exclusive: true, Refs: []*Ref{attrRef(merged, "ref", s.Touch)}})
	}
	for _, link := range opc.Children(opc.Child(s.root, "hyperlinks"), "hyperlink") {
		s.addElement(link, &Feature{Kind: Link, Exclusive: true, Text: s.linkTarget(link), Refs: []*Ref{attrRef(link, "ref", s.Touch)}})
	}
	for _, rules := range opc.Children(s.root, "conditionalFormatting") {
		s.addElement(rules, s.conditionalFormat(rules))
	}
	for _, rule := range opc.Children(opc.Child(s.root, "dataValidations"), "dataValidation") {
		s.addElement(rule, s.validation(rule))
	}
	if filter := opc.Child(s.root, "autoFilter"); filter != nil {
		s.addElement(filter, &Feature{Kind: "filter", Named: true, Text: describeFilter(filter), Rigid: len(filter.ChildElements()) > 0, Refs: rangesIn(filter, s.Touch)})
	}
	for _, element := range opc.Find(s.root, "protectedRange") {
		s.addElement(element, &Feature{Kind: "editable range", Name: opc.Attr(element, "name"), Named: true, Fragile: true, Refs: []*Ref{attrRef(element, "sqref", s.Touch)}})
	}
	for _, element := range opc.Find(s.root, "ignoredError") {
		s.addElement(element, &Feature{Kind: "ignored errors", Passive: true, Refs: []*Ref{attrRef(element, "sqref", s.Touch)}})
	}
	for _, element := range opc.Children(s.root, "sortState") {
		s.addElement(element, &Feature{Kind: "sort order", Passive: true, Refs: rangesIn(element, s.Touch)})
	}
}

// rangesIn returns the range of an element, which some of those in it repeat.
func rangesIn(element *etree.Element, touch func()) []*Ref {
	own := attrRef(element, "ref", touch)
	setOwn := own.set
	own.set = func(text string) {
		setOwn(text)
		// How the rows were last sorted is only a convenience, and names ranges of its own.
		for _, order := range opc.Find(element, "sortState", "sortCondition") {
			if order != element {
				opc.Detach(order)
			}
		}
	}
	return []*Ref{own}
}

func (s *Sheet) linkTarget(link *etree.Element) string {
	target := s.book.pack.Relation(s.part, opc.RelationID(link)).Target
	if unescaped, err := url.PathUnescape(target); err == nil {
		target = unescaped
	}
	target = strings.TrimSuffix(strings.ReplaceAll(target, `\`, "/"), "/")
	if location := opc.Attr(link, "location"); location != "" {
		target += "#" + location
	}
	return strings.ReplaceAll(strings.Replace(target, "/#", "#", 1), "'", "")
}

func (s *Sheet) conditionalFormat(rules *etree.Element) *Feature {
	f := &Feature{Kind: "conditional format", Refs: []*Ref{attrRef(rules, "sqref", s.Touch)}}
	ordered := slices.SortedStableFunc(slices.Values(opc.Children(rules, "cfRule")), func(a, b *etree.Element) int {
		return intAttr(a, "priority", 0) - intAttr(b, "priority", 0)
	})
	for _, rule := range ordered {
		kind := opc.Attr(rule, "type")
		f.Text = words(f.Text, kind, s.book.Styles.describeHighlight(intAttr(rule, "dxfId", -1)), settings(rule, "text timePeriod"))
		switch kind {
		case "cellIs":
			f.Text = words(f.Text, settings(rule, "operator"))
		case "top10", "aboveAverage":
			f.Text = words(f.Text, settings(rule, "rank percent bottom"))
		}
		for _, part := range opc.Find(rule, "cfvo", "color", "iconSet") {
			f.Text = words(f.Text, settings(part, "type iconSet=3TrafficLights1 reverse"), s.book.Styles.palette.ink(part))
			if limit := opc.Attr(part, "type"); limit != "min" && limit != "max" {
				f.Text = words(f.Text, settings(part, "val"))
			}
		}
		// The other kinds of rule have a formula that the program derives from the rule.
		formulas := ruleRefs(opc.Children(rule, "formula"), opc.Attr(rules, "sqref"), s.Touch)
		if kind == "cellIs" || kind == "expression" {
			f.Refs = append(f.Refs, formulas...)
		} else if len(formulas) > 0 {
			s.Features = append(s.Features, &Feature{Kind: f.Kind, Passive: true, Refs: formulas})
		}
	}
	return f
}

// separatePriorities puts the rules of a conditional format last, if others of the sheet have their numbers.
func (s *Sheet) separatePriorities(added *etree.Element) {
	own := opc.Children(added, "cfRule")
	if len(own) == 0 {
		return
	}
	highest, collides := 0, false
	for _, other := range opc.Find(s.root, "cfRule") {
		if priority := intAttr(other, "priority", 0); other.Parent() != added {
			highest = max(highest, priority)
			collides = collides || slices.ContainsFunc(own, func(rule *etree.Element) bool { return intAttr(rule, "priority", 0) == priority })
		}
	}
	for _, rule := range own {
		if collides {
			rule.CreateAttr("priority", strconv.Itoa(highest+intAttr(rule, "priority", 1)))
		}
	}
}

func (s *Sheet) validation(rule *etree.Element) *Feature {
	f := &Feature{Kind: "validation", Exclusive: true, Refs: []*Ref{attrRef(rule, "sqref", s.Touch)}}
	f.Text = settings(rule, "type=none errorStyle=stop allowBlank showDropDown showErrorMessage showInputMessage errorTitle error promptTitle prompt")
	switch operator := cmp.Or(opc.Attr(rule, "operator"), "between"); cmp.Or(opc.Attr(rule, "type"), "none") {
	case "none":
	case "list", "custom":
		f.Refs = append(f.Refs, ruleRefs(opc.Find(rule, "formula1"), opc.Attr(rule, "sqref"), s.Touch)...)
	default:
		f.Text, f.Refs = words(f.Text, operator), append(f.Refs, ruleRefs(opc.Find(rule, "formula1"), opc.Attr(rule, "sqref"), s.Touch)...)
		if strings.HasSuffix(operator, "etween") {
			f.Refs = append(f.Refs, ruleRefs(opc.Find(rule, "formula2"), opc.Attr(rule, "sqref"), s.Touch)...)
		}
	}
	return f
}

func describeFilter(filter *etree.Element) string {
	var columns []string
	for _, column := range opc.Children(filter, "filterColumn") {
		var values []string
		for _, value := range opc.Find(column, "filter", "customFilter", "top10", "dateGroupItem") {
			values = append(values, settings(value, "operator=equal val year month day"))
		}
		if slices.Sort(values); len(values) > 0 {
			columns = append(columns, words("column", opc.Attr(column, "colId"), words(values...)))
		}
	}
	return words(columns...)
}
