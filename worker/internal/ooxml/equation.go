package ooxml

import (
	"regexp"
	"strings"

	"bothy.example/bothy/worker/internal/markup"
)

// singleTerm matches an operand that needs no brackets: a number, a name, one character, or
// something already in brackets.
var singleTerm = regexp.MustCompile(`^(?:[\d.]*|\pL+|.|\([^()]*\))$`)

// Equation returns an equation, or part of one, as it would be typed on a line.
func Equation(element markup.Element) string {
	// The signs start as those that Word shows when none is stored.
	signs := map[string]string{"begChr": "(", "sepChr": "|", "endChr": ")", "chr": "∫"}
	var parts []string
	for child := range element.Children() {
		switch child.Name {
		case "t":
			parts = append(parts, child.Text())
		case "br", "tab":
			parts = append(parts, " ")
		case "dPr", "naryPr":
			for property := range child.Children() {
				signs[property.Name] = property.Attr("val")
			}
		case "del", "moveFrom":
		default:
			if !strings.HasSuffix(child.Name, "Pr") {
				parts = append(parts, operand(element.Name, child.Name, Equation(child)))
			}
		}
	}
	switch element.Name {
	case "d":
		return signs["begChr"] + strings.Join(parts, signs["sepChr"]) + signs["endChr"]
	case "nary":
		return signs["chr"] + strings.Join(parts, "")
	case "rad":
		return "√" + strings.Join(parts, "")
	case "f": // The spaces keep two and a half from reading as 21/2.
		return " " + strings.Join(parts, "/") + " "
	case "mr":
		return strings.Join(parts, ", ")
	case "m", "eqArr":
		return strings.Join(parts, "; ")
	}
	return strings.Join(parts, "")
}

// operand writes out what the layout showed about a part of an equation, such as ^ for a
// superscript.
func operand(parent, name, text string) string {
	switch {
	case text == "":
		return ""
	case name == "sup":
		return "^" + bracketed(text)
	case name == "sub":
		return "_" + bracketed(text)
	case name == "deg":
		return "[" + text + "]"
	case parent == "f", parent == "rad":
		return bracketed(text)
	case parent == "nary":
		return " " + text
	}
	return text
}

func bracketed(text string) string {
	text = strings.TrimSpace(text)
	if singleTerm.MatchString(text) {
		return text
	}
	return "(" + text + ")"
}
