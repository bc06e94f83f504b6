package msg

import (
	"slices"
	"unicode/utf8"

	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
)

// codePages holds the three properties that can say how a message's narrow strings are encoded.
type codePages struct {
	// message is for all of them. internet is the character set in which the message was sent, and
	// is that of its body if Windows itself uses it. locale implies a code page.
	message, internet, locale int
}

// forBody returns the code pages as they apply to the plain body.
func (p codePages) forBody() codePages {
	if isWindowsPage(p.internet) {
		p.message = p.internet
	}
	return p
}

func (p codePages) decode(w *document.Writer, text []byte) string {
	const western, japaneseMail, lastJapaneseMail = 28591, 50220, 50222
	page := 0
	switch {
	case codepage.Numbered(p.message) != nil && p.message != 1200: // 1200 says that the message is meant to be in Unicode.
		page = p.message
	case japaneseMail <= p.internet && p.internet <= lastJapaneseMail:
		page = 932
		if textcode.IsASCII(text) {
			page = p.internet
		}
	case isWindowsPage(p.internet), p.internet == codepage.UTF8 && utf8.Valid(text):
		page = p.internet
	case p.internet == western:
		page = codepage.Western
	case p.locale != 0:
		page = pageOfLocale(p.locale)
	case p.internet != codepage.UTF8 && p.internet != 1200 && !textcode.IsASCII(text) && codepage.Numbered(p.internet) != nil:
		page = p.internet
		w.DoubtAll("the message names only the character set in which it was sent, so its letters outside ASCII are a guess")
	}
	return w.Decode(codepage.Numbered(page), text)
}

func isWindowsPage(page int) bool {
	return 1250 <= page && page <= 1258 || slices.Contains([]int{874, 932, 936, 949, 950}, page)
}

// pageOfLocale returns the code page that Windows uses in a locale, or 0 if it is not known.
func pageOfLocale(locale int) int {
	switch locale & 0xffff {
	case 0x0404, 0x0c04, 0x1404: // Taiwan, Hong Kong and Macao.
		return 950
	case 0x0c1a, 0x1c1a, 0x201a, 0x281a, 0x301a: // Serbian and Bosnian in Cyrillic.
		return 1251
	}
	for page, languages := range map[int][]int{
		874: {0x1e}, 932: {0x11}, 936: {0x04}, 949: {0x12},
		1250: {0x05, 0x0e, 0x15, 0x18, 0x1a, 0x1b, 0x1c, 0x24}, 1251: {0x02, 0x19, 0x22, 0x23, 0x2f},
		1252: {0x03, 0x06, 0x07, 0x09, 0x0a, 0x0b, 0x0c, 0x0f, 0x10, 0x13, 0x14, 0x16, 0x1d, 0x21, 0x2d, 0x36, 0x3e, 0x56},
		1253: {0x08}, 1254: {0x1f}, 1255: {0x0d}, 1256: {0x01, 0x20, 0x29}, 1257: {0x25, 0x26, 0x27}, 1258: {0x2a},
	} {
		if slices.Contains(languages, locale&0x3ff) {
			return page
		}
	}
	return 0
}
