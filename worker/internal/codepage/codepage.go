// Package codepage decodes the Windows code pages that older formats name by number.
package codepage

import (
	"fmt"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// Western is the code page of a file that names none.
const Western = 1252

// Decode converts text to UTF-8. It treats an unknown code page as Western.
func Decode(page int, text []byte) string {
	label := map[int]string{
		932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 1200: "utf-16le", 10000: "macintosh", 32768: "macintosh",
		10007: "x-mac-cyrillic", 20866: "koi8-r", 21866: "koi8-u", 50220: "iso-2022-jp", 51932: "euc-jp", 51949: "euc-kr",
		54936: "gb18030", 65001: "utf-8",
	}[page]
	if 28591 <= page && page <= 28606 {
		label = fmt.Sprint("iso-8859-", page-28590)
	} else if label == "" {
		label = fmt.Sprint("windows-", page)
	}
	encoding, err := htmlindex.Get(label)
	if err != nil {
		encoding, _ = ianaindex.IANA.Encoding(fmt.Sprint("IBM", page))
		if encoding == nil {
			encoding = charmap.Windows1252
		}
	}
	decoded, _ := encoding.NewDecoder().Bytes(text) // Bad bytes become U+FFFD, not errors.
	return string(decoded)
}
