// Package codepage knows the character sets that documents name, by a Windows number or by a label,
// and the encodings of symbol fonts.
package codepage

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// Code pages that readers refer to.
const (
	Western = 1252
	UTF8    = 65001
)

// Numbered returns the encoding of a Windows code page, or nil if it is not known.
func Numbered(page int) encoding.Encoding {
	if label := labelOf(page); label != "" {
		return lookup(label)
	}
	if found := lookup(fmt.Sprint("windows-", page)); found != nil {
		return found
	}
	return lookup(fmt.Sprint("IBM", page))
}

func labelOf(page int) string {
	if 28591 <= page && page <= 28606 {
		return fmt.Sprint("iso-8859-", page-28590)
	}
	return map[int]string{
		932: "shift_jis", 10001: "shift_jis", 20932: "euc-jp", 51932: "euc-jp", 50220: "iso-2022-jp", 50221: "iso-2022-jp", 50222: "iso-2022-jp",
		936: "gb18030", 10008: "gb18030", 20936: "gb18030", 51936: "gb18030", 54936: "gb18030", 52936: "hz-gb-2312",
		949: "euc-kr", 10003: "euc-kr", 20949: "euc-kr", 51949: "euc-kr", 950: "big5", 10002: "big5",
		1200: "utf-16le", 1201: "utf-16be", UTF8: "utf-8", 10000: "macintosh", 32768: "macintosh", 32769: "windows-1252",
		10007: "x-mac-cyrillic", 20866: "koi8-r", 21866: "koi8-u", 38598: "iso-8859-8",
	}[page]
}

// Named returns the encoding that a label such as "gb2312" or "cp932" stands for, or nil if it is not known.
func Named(label string) encoding.Encoding {
	label = strings.ToLower(strings.Trim(label, `"' `))
	if found := lookup(label); found != nil {
		return found
	}
	for _, prefix := range []string{"cp", "cp-", "ms", "windows-", "x-windows-"} {
		if page, err := strconv.Atoi(strings.TrimPrefix(label, prefix)); err == nil {
			return Numbered(page)
		}
	}
	return nil
}

// lookup prefers the meanings that browsers give to labels, since senders use the same supersets.
func lookup(label string) encoding.Encoding {
	if found, err := htmlindex.Get(label); err == nil && found != encoding.Replacement {
		return found
	}
	found, _ := ianaindex.IANA.Encoding(label) // It is nil for a label that is unknown or not implemented.
	return found
}

// Decode converts a name or a property to UTF-8. It treats an unknown code page as Western.
func Decode(page int, text []byte) string {
	found := Numbered(page)
	if found == nil {
		found = charmap.Windows1252
	}
	decoded, _ := found.NewDecoder().Bytes(text) // Bad bytes become U+FFFD, not errors.
	return string(decoded)
}
