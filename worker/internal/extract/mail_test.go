package extract

import (
	"hash/crc32"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/worker/internal/fixture"
)

func TestMailHeadersInEastAsianCharsets(t *testing.T) {
	for header, want := range map[string]string{
		"=?ISO-2022-JP?B?GyRCRnxLXBsoQg==?=":            "日本",
		"\x1b$BF|K\\\x1b(B":                             "日本",
		"=?Shift_JIS?B?k/qW?=\n =?shift_jis?B?ew?= x":   "日本 x",
		"=?cp932?Q?=93=FA_a?=":                          "日 a",
		"=?gb2312?B?1tDORA==?=":                         "中蜠",
		"=?ks_c_5601-1987?B?x9Gx2w==?= =?big5?B?pKQ=?=": "한글中",
		"\xc7\xd1\xb1\xdb":                              "한글",
	} {
		assertText(t, []byte("From: a\nSubject: "+header+"\nContent-Type: text/plain; charset=euc-kr\n\n\xc7\xd1"), "From: a", "Subject: "+want, "한")
	}
	assertText(t, []byte("From: a\nTo: b\nContent-Disposition: attachment; filename*0*=shift_jis'ja'%93%FA%96;\n filename*1*=%7B.txt\n\nx"),
		"From: a", "To: b", "[attachment] 日本.txt", "x")
}

func TestAnAttachedTableKeepsItsEmptyCells(t *testing.T) {
	assertText(t, []byte("From: a\nTo: b\nContent-Type: text/plain; charset=koi8-r; name=a.tsv\n\n\xc4\xc1\t\t900"), "From: a", "To: b", "[attachment] a.tsv", "да\t\t900")
}

func TestMailWithoutAKnownCharsetSaysSo(t *testing.T) {
	assertDoubt(t, []byte("From: a\nSubject: caf\xe9\n\nth\xe9"), "a guess", "From: a", "Subject: café", "thé")
	assertDoubt(t, []byte("From: a\nSubject: =?utf-7?Q?+AOk-?=\n\n"), "utf-7 is not known", "From: a", "Subject: +AOk-")
}

func TestTheCodePageOfAnOutlookMessage(t *testing.T) {
	message := func(property, value uint32, subject string) []byte {
		return fixture.Compound(streams{
			"__properties_version1.0": fixture.Binary(make([]byte, 32), []uint32{property<<16 | 3, 0, value, 0}),
			"__substg1.0_0037001E":    []byte(subject),
		})
	}
	assertText(t, message(0x3fde, 1251, "\xcf\xe0\xf0\xee\xec"), "Subject: Паром")
	assertText(t, message(0x3ff1, 1049, "\xcf\xe0\xf0\xee\xec"), "Subject: Паром")
	assertText(t, message(0x3fde, 65001, "Паром"), "Subject: Паром")
	assertText(t, message(0x3fde, 50220, "\x93\xfa"), "Subject: 日")
	assertDoubt(t, message(0x3fde, 20866, "\xc4\xc1"), "a guess", "Subject: да")
	assertDoubt(t, message(0, 0, "caf\xe9"), "a guess", "Subject: café")
}

// compressedRTF takes its first 11 bytes from the initial window, and repeats "ab" by a reference that overlaps itself.
func compressedRTF() []byte {
	data := []byte("\x51\x00\x09 ab\x0d\xb2}\x0e\x20")
	return fixture.Binary([]uint32{uint32(len(data)) + 12, 19}, "LZFu", ^crc32.Update(^uint32(0), crc32.IEEETable, data), data)
}

func sampleRTFMessage() streams {
	return streams{"__properties_version1.0": make([]byte, 32), "__substg1.0_10090102": compressedRTF()}
}

const sampleWrappedPage = `{\rtf1\ansi\ansicpg1251\fromhtml1{\*\htmltag64 <p>}\htmlrtf{\b\htmlrtf0 \'e4\'e0 {\*\htmltag84 <s>}500{\*\htmltag92 </s>}` +
	`{\*\htmltag84 &lt;}\htmlrtf <\par}\htmlrtf0{\*\mhtmltag84 <img alt="twice">}{\*\htmltag84 <img alt="once">}}`

func TestAnOutlookBodyInRTF(t *testing.T) {
	message := sampleRTFMessage()
	assertText(t, fixture.Compound(message), "ababab")

	message["__substg1.0_10090102"][20]++
	result, text := parse(t, fixture.Compound(message))
	assert.True(t, result.Truncated)
	assert.Contains(t, text, "[not read] the message's body is damaged")

	message["__substg1.0_10090102"] = fixture.Binary([]uint32{0, 0}, "MELA", uint32(0), sampleWrappedPage)
	assertText(t, fixture.Compound(message), "да ~~500~~<", "[image] once")
}

func sampleTNEF() []byte {
	attribute := func(id uint32, fields ...any) []byte {
		value := fixture.Binary(fields...)
		return fixture.Binary(uint8(1), id, uint32(len(value)), value, uint16(0))
	}
	body := compressedRTF()
	return fixture.Binary("\x78\x9f\x3e\x22\x00\x00", attribute(0x69007, []uint32{1251, 0}),
		attribute(0x69003, []uint32{2, 0x00170003, 1, 0x10090102, 1, uint32(len(body))}, body),
		attribute(0x69002), attribute(0x18010, "\xe4\xe0.txt\x00"), attribute(0x6800f, "Attached"))
}

func TestWinmail(t *testing.T) {
	assertText(t, sampleTNEF(), "ababab", "[attachment] да.txt", "Attached")
}
