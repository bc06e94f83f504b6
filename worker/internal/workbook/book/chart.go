package book

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// readChart completes a feature with what a chart shows. Each program writes every font and line of a chart in its own way, so
// Text has only what people choose most: its kind, titles, legend, limits, labels, trend lines and the colours of its series.
func (b *Book) readChart(f *Feature, part string) {
	root, touch := b.pack.XML(part), func() { b.pack.Touch(part) }
	chart := opc.Child(root, "chart")
	f.Kind, f.Text = Chart, titleOf(chart)
	var plots, axes []string
	number := 0
	for _, element := range opc.Find(chart, "plotArea") {
		for _, child := range element.ChildElements() {
			if strings.HasSuffix(child.Tag, "Chart") {
				plots = append(plots, b.describePlot(child, &number))
			} else if limits := opc.Child(child, "scaling"); limits != nil {
				axes = append(axes, words(titleOf(child), valuesOf(limits, "min max logBase orientation=minMax")))
			}
		}
	}
	slices.Sort(plots)
	slices.Sort(axes)
	f.Text = words(f.Text, words(plots...), words(axes...))
	if legend := opc.Child(chart, "legend"); legend != nil {
		f.Text = words(f.Text, "legend", valuesOf(legend, "legendPos=r"))
	}
	for _, series := range opc.Find(chart, "ser") {
		for name := range strings.FieldsSeq("tx val xVal yVal bubbleSize") {
			f.Refs = append(f.Refs, textRefs(slices.DeleteFunc(opc.Find(opc.Child(series, name), "f"), isLiteral), touch)...)
		}
	}
	// LibreOffice keeps only one range of categories for a chart, and no title that comes from a cell.
	var others []*etree.Element
	for _, source := range opc.Find(root, "f") {
		owner := source.Parent().Parent()
		if owner == nil || owner.Parent() == nil || owner.Parent().Tag != "ser" || !slices.Contains(strings.Fields("tx val xVal yVal bubbleSize"), owner.Tag) {
			others = append(others, source)
		}
	}
	f.Refs = append(f.Refs, categoryRefs(others, touch)...)
	// The last few differ each time that one program saves an unchanged chart.
	ignored := "f numCache strCache multiLvlStrCache axId crossAx extLst printSettings sourceLinked dLblPos"
	if b.IsOpenpyxl() {
		ignored += " txPr"
	}
	f.Detail += b.pack.Canonical(part, root, strings.Fields(ignored)...)
	f.dropResults = func() {
		for _, cache := range opc.Find(root, "numCache", "strCache", "multiLvlStrCache") {
			opc.Detach(cache)
			touch()
		}
	}
}

// isLiteral reports whether a source is a text in quotes, as LibreOffice writes a series' own name.
func isLiteral(source *etree.Element) bool { return strings.HasPrefix(source.Text(), `"`) }

func nameOf(series *etree.Element) string {
	if source := opc.Child(series, "tx", "strRef", "f"); source != nil && isLiteral(source) {
		return strings.Trim(source.Text(), `"`)
	}
	return textOf(opc.Child(series, "tx", "v"))
}

// categoryRefs gives equal sources one Ref.
func categoryRefs(sources []*etree.Element, touch func()) (refs []*Ref) {
	byText := map[string]*Ref{}
	for _, ref := range textRefs(sources, touch) {
		first := byText[ref.Text]
		if first == nil {
			byText[ref.Text], refs = ref, append(refs, ref)
			continue
		}
		setFirst := first.set
		first.set = func(text string) {
			setFirst(text)
			ref.set(text)
		}
	}
	return refs
}

func titleOf(owner *etree.Element) (title string) {
	for _, text := range opc.Find(opc.Child(owner, "title", "tx", "rich"), "t") {
		title += text.Text()
	}
	if title == "" {
		return ""
	}
	return fmt.Sprintf("%q", title)
}

// valuesOf is settings for children that each have a "val".
func valuesOf(parent *etree.Element, defaults string) string {
	values := etree.NewElement("values")
	for entry := range strings.FieldsSeq(defaults) {
		name, _, _ := strings.Cut(entry, "=")
		values.CreateAttr(name, opc.Attr(opc.Child(parent, name), "val"))
	}
	return settings(values, defaults)
}

func (b *Book) describePlot(plot *etree.Element, number *int) string {
	text := words(plot.Tag, valuesOf(plot, "barDir=col"))
	if grouping := opc.Attr(opc.Child(plot, "grouping"), "val"); strings.HasSuffix(grouping, "tacked") {
		text = words(text, grouping)
	}
	for _, series := range opc.Children(plot, "ser") {
		labels := cmp.Or(opc.Child(series, "dLbls"), opc.Child(plot, "dLbls"))
		text = words(text, "series", nameOf(series), b.seriesColor(plot, series, *number), valuesOf(labels, "showVal showPercent"),
			valuesOf(opc.Child(series, "trendline"), "trendlineType"))
		*number++
	}
	return text
}

// seriesColor is empty for a series in its automatic colour, which some programs write out.
func (b *Book) seriesColor(plot, series *etree.Element, number int) string {
	paint := opc.Child(series, "spPr", "solidFill")
	if slices.Contains([]string{"lineChart", "scatterChart", "radarChart"}, plot.Tag) {
		paint = opc.Child(series, "spPr", "ln", "solidFill")
	}
	const firstAccent, accents = 4, 6
	theme := b.Styles.palette.theme
	rgb := strings.ToUpper(opc.Attr(opc.Child(paint, "srgbClr"), "val"))
	if slot := opc.Child(paint, "schemeClr"); slot != nil {
		rgb = pick(theme, slices.Index(strings.Fields(themeSlots), opc.Attr(slot, "val")))
	}
	// LibreOffice shades the automatic colours of lines, and of every series after the sixth.
	automatic := theme[firstAccent+number%accents]
	if rgb == "" || automatic == "" || sameHue(rgb, automatic) || strings.HasPrefix(plot.Tag, "pie") || plot.Tag == "doughnutChart" {
		return ""
	}
	return "hue " + strconv.Itoa(hue(rgb))
}
