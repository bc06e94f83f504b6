package book

import (
	"regexp"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/worker/internal/opc"
)

// sharedText is a cell's text.
type sharedText struct {
	plain string
	// rich is the XML of a text that has runs or phonetic guides.
	rich string
}

// plainXML returns a part as UTF-8 without comments, instructions or CDATA sections, which is all that tags can read.
func (b *Book) plainXML(part string) string {
	decoded, _ := textcode.Decode(b.pack.Bytes(part))
	source := string(decoded)
	if declaration, rest, found := strings.Cut(source, "?>"); found && strings.HasPrefix(strings.TrimSpace(declaration), "<?xml") {
		source = rest
	}
	if !strings.Contains(source, "<!") && !strings.Contains(source, "<?") {
		return source
	}
	root := b.pack.XML(part)
	for element := range opc.Walk(root) {
		for i := len(element.Child) - 1; i >= 0; i-- {
			switch element.Child[i].(type) {
			case *etree.Comment, *etree.ProcInst, *etree.Directive:
				element.RemoveChildAt(i)
			}
		}
	}
	return string(opc.Markup(root))
}

func readSharedTexts(b *Book) (texts []sharedText) {
	t := tags{source: b.plainXML(b.pack.Related(b.part, "sharedStrings"))}
	for t.next() {
		if t.name == "si" && !t.closes {
			texts = append(texts, readText(t.content()))
		}
	}
	if t.damaged {
		b.pack.Fail("its texts are damaged")
	}
	return texts
}

func readText(content string) (text sharedText) {
	var plain []string
	for t := (tags{source: content}); t.next(); {
		switch t.name {
		case "t":
			plain = append(plain, decodeMarkup(t.content()))
		case "rPh":
			t.content()
			text.rich = content
		case "rPr":
			text.rich = content
		}
	}
	text.plain = decodeText(strings.Join(plain, ""))
	return text
}

var prefixes = regexp.MustCompile(`<(/?)[\w.-]+:`)

// Emphasis says which parts of a cell's text look different from the rest. It is empty if all of it looks alike.
func (b *Book) Emphasis(c *Cell) string {
	if c.rich == "" {
		return ""
	}
	tree, err := opc.Parse([]byte("<is>" + c.rich + "</is>"))
	if err != nil {
		return c.rich
	}
	var out strings.Builder
	previous, looks := "", 0
	for _, run := range opc.Children(tree.Root(), "r") {
		font := b.Styles.format(c.Style).font
		if own := opc.Child(run, "rPr"); own != nil {
			font = own
		}
		var look Look
		b.Styles.describeFont(&look, font)
		text := textOf(opc.Child(run, "t"))
		if now := strings.Join(look[bold:fontColor+1], ","); now != previous && strings.TrimSpace(text) != "" {
			out.WriteString("{" + now + "}")
			previous, looks = now, looks+1
		}
		out.WriteString(strings.Join(strings.Fields(text), ""))
	}
	if looks < 2 {
		return ""
	}
	return out.String()
}
