package html

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
)

// rule holds the declarations of one selector that change what text means.
type rule struct {
	selector cascadia.Sel
	order    int
	declarations
}

type declarations struct{ normal, important document.Format }

// styleSheet holds a page's rules by a class, id or tag that their elements must have, or else
// under "". Each element is therefore tested against only a few.
type styleSheet map[string][]rule

// selectorKey matches the class or id that ends a selector, or else its last tag.
var selectorKey = regexp.MustCompile(`(?:^|[^\\])([.#][\w-]+)$|(?:^|[ >+~])([a-z][a-z\d]*)$`)

func readStyleSheet(root *html.Node) styleSheet {
	sheet, order := styleSheet{}, 0
	for node := range root.Descendants() {
		if node.Type != html.ElementNode || node.Data != "style" || node.FirstChild == nil || !isWideScreen(attribute(node, "media")) {
			continue
		}
		readRules(node.FirstChild.Data, func(selectors string, declared declarations) {
			group, _ := cascadia.ParseGroupWithPseudoElements(selectors) // A browser also ignores a rule that it cannot read.
			for _, selector := range group {
				key := ""
				if match := selectorKey.FindStringSubmatch(selector.String()); match != nil {
					key = match[1] + match[2]
				}
				if selector.PseudoElement() == "" {
					order++
					sheet[key] = append(sheet[key], rule{selector, order, declared})
				}
			}
		})
	}
	return sheet
}

// isWideScreen reports whether a media query holds in a desktop browser.
func isWideScreen(query string) bool {
	query = strings.ToLower(query)
	return query == "" || !strings.Contains(query, "max-") && !strings.Contains(query, "prefers-") &&
		(strings.Contains(query, "screen") || strings.Contains(query, "all") || strings.Contains(query, "min-width"))
}

func readRules(source string, found func(selectors string, declared declarations)) {
	parser := css.NewParser(parse.NewInputString(source), false)
	// ignored counts the open at-rules, from the first that does not apply.
	for ignored := 0; ; {
		switch kind, _, name := parser.Next(); kind {
		case css.ErrorGrammar:
			if !parser.HasParseError() {
				return
			}
		case css.BeginAtRuleGrammar:
			if ignored > 0 || string(name) != "@media" || !isWideScreen(values(parser)) {
				ignored++
			}
		case css.EndAtRuleGrammar:
			ignored = max(ignored-1, 0)
		case css.BeginRulesetGrammar:
			selectors := values(parser)
			if declared := readDeclarations(parser); ignored == 0 && declared != (declarations{}) {
				found(selectors, declared)
			}
		}
	}
}

func values(parser *css.Parser) string {
	var text []byte
	for _, token := range parser.Values() {
		text = append(text, token.Data...)
	}
	return string(text)
}

// readDeclarations reads to the end of a rule or a style attribute, and skips nested rules.
func readDeclarations(parser *css.Parser) (declared declarations) {
	for depth := 0; depth >= 0; {
		switch kind, _, name := parser.Next(); {
		case kind == css.ErrorGrammar && !parser.HasParseError():
			return declared
		case kind == css.BeginRulesetGrammar, kind == css.BeginAtRuleGrammar:
			depth++
		case kind == css.EndRulesetGrammar, kind == css.EndAtRuleGrammar:
			depth--
		case kind == css.DeclarationGrammar && depth == 0:
			value, _, important := strings.Cut(strings.ToLower(values(parser)), "!")
			format := property(string(name), strings.TrimSpace(value))
			if important {
				declared.important = declared.important.With(format)
			} else {
				declared.normal = declared.normal.With(format)
			}
		}
	}
	return declared
}

func property(name, value string) (format document.Format) {
	switch name {
	case "display":
		format.Hidden = new(value == "none")
	case "visibility":
		if value == "hidden" || value == "collapse" {
			format.Hidden = new(true)
		}
	case "text-decoration", "text-decoration-line":
		format.Struck = new(strings.Contains(value, "line-through"))
	case "vertical-align":
		if shift, ok := map[string]document.Shift{"super": document.Raised, "sub": document.Lowered}[value]; ok {
			format.Shift = &shift
		}
	case "font-family":
		format.Font = new(codepage.FontNamed(value))
	}
	return format
}

// format returns what an element changes about the look of its text.
func (s styleSheet) format(node *html.Node) document.Format {
	var applying []rule
	if len(s) > 0 {
		keys := []string{"", node.Data, "#" + attribute(node, "id")}
		for class := range strings.FieldsSeq(attribute(node, "class")) {
			keys = append(keys, "."+class)
		}
		for _, key := range keys {
			for _, candidate := range s[key] {
				if candidate.selector.Match(node) {
					applying = append(applying, candidate)
				}
			}
		}
	}
	slices.SortFunc(applying, func(a, b rule) int {
		return cmp.Or(slices.Compare(new(a.selector.Specificity())[:], new(b.selector.Specificity())[:]), a.order-b.order)
	})
	if inline := attribute(node, "style"); inline != "" {
		applying = append(applying, rule{declarations: readDeclarations(css.NewParser(parse.NewInputString(inline), true))})
	}
	all := declarations{normal: builtInFormat(node)}
	for _, each := range applying {
		all = declarations{all.normal.With(each.normal), all.important.With(each.important)}
	}
	return all.normal.With(all.important)
}

func builtInFormat(node *html.Node) (format document.Format) {
	switch node.Data {
	case "s", "strike", "del":
		format.Struck = new(true)
	case "sup":
		format.Shift = new(document.Raised)
	case "sub":
		format.Shift = new(document.Lowered)
	case "font":
		if face := attribute(node, "face"); face != "" {
			format.Font = new(codepage.FontNamed(face))
		}
	}
	if hasAttribute(node, "hidden") {
		format.Hidden = new(true)
	}
	return format
}

// style returns the look of an element's text. Nothing inside struck or hidden text can undo that.
func (s styleSheet) style(node *html.Node, outer document.Style) document.Style {
	inner := outer.With(s.format(node))
	inner.Struck, inner.Hidden = inner.Struck || outer.Struck, inner.Hidden || outer.Hidden
	return inner
}
