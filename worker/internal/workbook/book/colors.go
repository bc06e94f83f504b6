package book

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// standardColors are the colours that old files name by index.
const standardColors = "000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF " +
	"800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF " +
	"000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99 " +
	"3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966 003300 333300 993300 993366 333399 333333"

const (
	themeSlots = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink"
	black      = "000000"
)

// palette turns the three ways to name a colour into one.
type palette struct{ theme, indexed []string }

func readPalette(theme, styles *etree.Element) (p palette) {
	for slot := range strings.FieldsSeq(themeSlots) {
		color := ""
		if found := opc.Child(theme, "themeElements", "clrScheme", slot); found != nil {
			color = cmp.Or(opc.Attr(opc.Child(found, "srgbClr"), "val"), opc.Attr(opc.Child(found, "sysClr"), "lastClr"))
		}
		p.theme = append(p.theme, strings.ToUpper(color))
	}
	p.indexed = strings.Fields(standardColors)
	for i, own := range opc.Children(opc.Child(styles, "colors", "indexedColors"), "rgbColor") {
		if i < len(p.indexed) {
			p.indexed[i] = withoutAlpha(opc.Attr(own, "rgb"))
		}
	}
	return p
}

func withoutAlpha(argb string) string { return strings.ToUpper(argb[max(len(argb)-len(black), 0):]) }

func pick(list []string, index int) string {
	if index < 0 || index >= len(list) {
		return ""
	}
	return list[index]
}

// rgb returns a colour as six hex digits, or "" for the automatic one.
func (p palette) rgb(color *etree.Element) string {
	rgb := cmp.Or(pick(p.theme, intAttr(color, "theme", -1)), withoutAlpha(opc.Attr(color, "rgb")), pick(p.indexed, intAttr(color, "indexed", -1)))
	if tint := number(opc.Attr(color, "tint")); tint > 0 {
		return withLuminance(rgb, 1-tint, tint)
	} else if tint < 0 {
		return withLuminance(rgb, 1+tint, 0)
	}
	return rgb
}

// ink is rgb for text and lines, whose automatic colour is black.
func (p palette) ink(color *etree.Element) string {
	if rgb := p.rgb(color); rgb != black && rgb != "" {
		return "#" + rgb
	}
	return ""
}

func channels(rgb string) (found [3]float64, ok bool) {
	packed, err := strconv.ParseUint(rgb, 16, 24)
	return [3]float64{float64(packed >> 16), float64(packed >> 8 & 0xFF), float64(packed & 0xFF)}, err == nil && len(rgb) == len(black)
}

// withLuminance scales a colour's luminance and adds to it, and keeps its hue and saturation.
func withLuminance(rgb string, factor, offset float64) string {
	c, ok := channels(rgb)
	if !ok {
		return rgb
	}
	before := (max(c[0], c[1], c[2]) + min(c[0], c[1], c[2])) / 2
	after := min(before*factor+255*offset, 255)
	room := func(luminance float64) float64 { return min(luminance, 255-luminance) }
	for i := range c {
		c[i] = after + (c[i]-before)*room(after)/max(room(before), 1)
	}
	return fmt.Sprintf("%02X%02X%02X", int(math.Round(c[0])), int(math.Round(c[1])), int(math.Round(c[2])))
}

// SameText compares two descriptions. Programs round a tinted colour differently, so colours, which start with "#", need only be close.
func SameText(a, b string) bool {
	if a == b || len(a) != len(b) {
		return a == b
	}
	for i := 0; i < len(a); i++ {
		if a[i] != b[i] {
			return false
		} else if end := i + 1 + len(black); a[i] == '#' && end <= len(a) && areClose(a[i+1:end], b[i+1:end]) {
			i = end - 1
		}
	}
	return true
}

func areClose(a, b string) bool {
	x, isColor := channels(a)
	y, isOtherColor := channels(b)
	return isColor && isOtherColor && max(math.Abs(x[0]-y[0]), math.Abs(x[1]-y[1]), math.Abs(x[2]-y[2])) <= 2
}

// hue is a colour's angle on the colour wheel in steps of ten degrees, or -1 for a grey.
func hue(rgb string) int {
	c, _ := channels(rgb)
	if max(c[0], c[1], c[2])-min(c[0], c[1], c[2]) < 8 {
		return -1
	}
	const steps = 36
	angle := math.Atan2(math.Sqrt(3)*(c[1]-c[2]), 2*c[0]-c[1]-c[2])
	return (int(math.Round(angle*steps/(2*math.Pi))) + steps) % steps
}

func sameHue(a, b string) bool {
	x, y := hue(a), hue(b)
	return x == y || x >= 0 && y >= 0 && (x-y+37)%36 <= 2
}
