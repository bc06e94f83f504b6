package artifact

import (
	"bytes"
	"strconv"
)

// PageNumber reads a line that opens a page, slide or sheet: "--- page 7 ---",
// "--- slide 2 ---" or "--- sheet 1: Budget ---".
func PageNumber(line []byte) (number int, ok bool) {
	inner, ok := bytes.CutPrefix(line, []byte("--- "))
	if !ok {
		return 0, false
	}
	inner, ok = bytes.CutSuffix(bytes.TrimSuffix(inner, []byte("\n")), []byte(" ---"))
	if !ok {
		return 0, false
	}
	unit, rest, _ := bytes.Cut(inner, []byte(" "))
	switch string(unit) {
	case "page", "slide", "sheet":
		digits, _, _ := bytes.Cut(rest, []byte(":"))
		number, err := strconv.Atoi(string(digits))
		return number, err == nil && number > 0
	}
	return 0, false
}
