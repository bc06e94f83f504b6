package extract

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/fixture"
)

const samplePage = `<!-- saved --><!DOCTYPE html><title>Plan</title><meta name=Author content="Zoë"><style>p{}</style><script>x()</script>
<p>A <b>bold</b> <a href=x>li</a>nk&nbsp;&amp; <del>old</del>
<ruby>東<rt>とう</rt></ruby>京<img alt="A map">
<ol start=3 type=a><li><p>third</p><ul><li>inner</ul><li>fourth</ol>
<table><caption>Sales</caption><tr><th rowspan=2>North<td colspan=2>a<br>b<td>1<tr><td>2</table>
<table><tr><td><h1>Layout</h1><table><tr><td>x<td>y</table></table>
<pre>if a:
    b_*c*</pre>`

func TestWebPage(t *testing.T) {
	metadata := assertText(t, []byte(samplePage),
		"[title] Plan", "A bold link & ~~old~~ 東京", "[link] x", "[image] A map", "c. third", "  - inner", "d. fourth",
		"Sales", "North | a b | | 1", "North | 2", "Layout", "x | y", "if a:", "    b_*c*")
	assert.Equal(t, artifact.Metadata{Format: "html", Title: "Plan", Author: "Zoë"}, metadata)
}

func TestWebPageCharsets(t *testing.T) {
	padding := "<!--" + strings.Repeat(" ", 2000) + "-->"
	for page, want := range map[string]string{
		"<html>" + padding + "<p>café":                       "café",
		"\ufeff<p>café":                                      "café",
		string(fixture.Wide("\ufeff<p>café")):                "café",
		"<p>café":                                            "café",
		"<meta charset=utf-16><p>café":                       "café",
		"<!-- <meta charset=koi8-r> --><p>café":              "café",
		"\ufeff<meta charset=koi8-r><p>café":                 "café",
		"<?xml version='1.0' encoding='koi8-r'?><p>\xc4\xc1": "да",
		"<table>" + padding + "<td>café":                     "café",
		"<meta charset=iso-8859-1>" + padding + "<p>caf\xe9": "café",
		"<html><meta charset='windows-1251'><p>\xe4\xe0":     "да",
		`<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">` + padding + "café":      "café",
		`<html><meta http-equiv=Content-Type content="text/html; charset=shift_jis">` + "\x93\xfa": "日",
	} {
		assertText(t, []byte(page), want)
	}
	assertDoubt(t, []byte("<p>caf\xe9 \x93x\x94"), "a guess", "café “x”")
	assertDoubt(t, []byte("<meta charset=utf-8><p>caf\xe9"), "could not be decoded (line 1)", "caf\ufffd")
}

func sampleMail(attachment []byte) []byte {
	return []byte(strings.ReplaceAll(`From: =?koi8-r?B?6dfBzg==?= <ivan@example.com>
To: ann@example.com,
 bo@example.com
Date: Mon, 4 Mar 2024 05:06:07 +0100
Subject: =?utf-8?Q?Caf=C3=A9?=
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/alternative; boundary=inner

--inner
Content-Type: text/plain

See the
figures <https://example.com/x>
--inner
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<meta charset=3Dwindows-1252><p>See the <b>figures</b> =80
--inner--
--outer
Content-Type: application/octet-stream
Content-Disposition: attachment; filename*=utf-8''d%C3%A9ck.bin
Content-Transfer-Encoding: base64

`+base64.StdEncoding.EncodeToString(attachment)+`
--outer
Content-Type: message/rfc822

Subject: Earlier
Content-Type: text/plain; format=flowed

A wrapped 
line
--outer--
`, "\n", "\r\n"))
}

func TestMail(t *testing.T) {
	metadata := assertText(t, sampleMail(fixture.Zip(workbookParts(`<row><c><v>7</v></c></row>`))),
		"From: Иван <ivan@example.com>", "To: ann@example.com, bo@example.com", "Date: 2024-03-04T05:06:07+01:00", "Subject: Café",
		"See the figures €", "[attachment] déck.bin", "[sheet 1: Data]", "1: 7", "[attachment]", "Subject: Earlier", "A wrapped line")
	assert.Equal(t, artifact.Metadata{Format: "eml", Title: "Café", Author: "Иван <ivan@example.com>", Created: "2024-03-04T04:06:07Z"}, metadata)
}

func TestABadAttachmentDoesNotFailItsMail(t *testing.T) {
	result, text := parse(t, sampleMail(fixture.Zip(sampleWord())[:200]))
	assert.Equal(t, artifact.Ready, result.Status)
	assert.Contains(t, text, "[attachment] déck.bin\n[not read] the file is cut off")
	assert.Contains(t, text, "A wrapped line")
	assert.True(t, result.Truncated)
}

func TestALockedPartOfAMailSaysSo(t *testing.T) {
	const locked = "Content-Type: application/pkcs7-mime\n\nMIA="
	for _, part := range []string{locked, "Content-Type: message/rfc822\n\n" + locked} {
		result, text := parse(t, []byte("From: a\nTo: b\nContent-Type: multipart/mixed; boundary=x\n\n--x\n"+part+"\n--x--\n"))
		assert.Contains(t, text, "[not read] the file is locked")
		assert.True(t, result.Truncated)
	}
}

func TestATextAttachmentNeedNotBeUTF8(t *testing.T) {
	for content, want := range map[string]string{"caf\xe9 noir": "café noir", string(fixture.Wide("\ufeffcafé")): "café"} {
		_, text := parse(t, sampleMail([]byte(content)))
		assert.Contains(t, text, "[attachment] déck.bin\n"+want+"\n")
	}
}

func TestACutOffMailSaysSo(t *testing.T) {
	whole := sampleMail(fixture.Zip(sampleWord()))
	result, text := parse(t, whole[:len(whole)/2])
	assert.True(t, result.Truncated)
	assert.Contains(t, text, "See the figures")
	assert.Contains(t, text, "[truncated: part of the message is cut off")
}

func TestAPlainAlternativeThatSaysMoreIsKept(t *testing.T) {
	assertText(t, []byte("From: a\nTo: b\nContent-Type: multipart/alternative; boundary=x\n\n--x\nContent-Type: text/plain\n\nThe real news\n"+
		"--x\nContent-Type: text/html\n\n<p>Open in a browser\n--x--\n"), "From: a", "To: b", "Open in a browser", "The real news")
}

func TestMailbox(t *testing.T) {
	message := "From ann@example.com Mon Mar  4 05:06:07 2024\nFrom: ann\nSubject: Hi\n\nFrom here on, café\n\n"
	lines := []string{"From: ann", "Subject: Hi", "From here on, café"}
	assert.Equal(t, "eml", assertText(t, []byte(message), lines...).Format)
	assert.Equal(t, "mbox", assertText(t, []byte(message+message), append(lines, lines...)...).Format)
}

func TestEncryptedMail(t *testing.T) {
	assertStatus(t, []byte("From: a\nTo: b\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIA="), artifact.Encrypted, "locked")
}

const sampleRTF = `{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Mincho;}{\f3\fcharset2{\*\panose 05050102010706020507}Symbol;}}
{\info{\title Plan}{\author Zo\'eb}{\operator Other}{\creatim\yr2024\mo3\dy4\hr5\min6}}{\*\unknown hidden}
caf\'e9 {\f1 \'e4\'e0} {\f2 \'93\'fa\'96\{} \u-10179?\u-8704? {\uc2\u8364\'80\'80}\~\ldblquote x\rdblquote{\deleted gone}\par
A sen{\footnote\pard Note}{\*\atnauthor Ann}{\*\annotation Hm}tence {\field{\*\fldinst HYPERLINK "x"}{\fldrslt link}}{\pict\bin3 }}}}\par
{\shp{\*\shpinst{\sp{\sn a}{\sv b}}{\shptxt Boxed\par}}{\shprslt Boxed}}{\listtext 1.\tab}{\upr{?}{\*\ud{\u945?}}}\par
\trowd\clvmgf\cellx1\cellx2\pard\intbl North\par region\cell 1\cell\row
\trowd\clvmrg\cellx1\cellx2\pard\intbl\cell a\nestcell b\nestcell{\*\nesttableprops\trowd\nestrow}{\nonesttables\par}c\nestcell\cell\row
\pard 5 {\f3 m}g}`

func TestRTF(t *testing.T) {
	metadata := assertText(t, []byte(sampleRTF),
		"café да 日本 😀 € “x”", "A sentence link", "[footnote] Note", "[comment by Ann] Hm", "[link] x", "1. α", "[text box] Boxed",
		"North region | 1", "North region | a | b; c", "5 μg", tracked("an unknown author"))
	assert.Equal(t, artifact.Metadata{Format: "rtf", Title: "Plan", Author: "Zoë", Created: "2024-03-04T05:06:00Z"}, metadata)
}

func TestAWesternFontInRTFOverridesTheFilesCodePage(t *testing.T) {
	assertText(t, []byte(`{\rtf1\ansicpg1251{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset1 B;}}\f0 caf\'e9 \f1\'e4\'e0}`), "café да")
}
