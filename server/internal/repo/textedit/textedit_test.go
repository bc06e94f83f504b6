package textedit_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/server/internal/repo/textedit"
)

func TestAppend(t *testing.T) {
	for name, test := range map[string]struct {
		content, text, want string
		err                 error
	}{
		"a new file is as sent":     {content: "", text: "\ufeffa\r\nb\n", want: "\ufeffa\r\nb\n"},
		"an open last line":         {content: "1,2", text: "3,4\n", want: "1,2\n3,4\n"},
		"records":                   {content: `{"n":1}`, text: `{"n":2}`, want: "{\"n\":1}\n{\"n\":2}"},
		"its own line break":        {content: "a\r\nb", text: "\nc", want: "a\r\nb\r\nc"},
		"nothing":                   {content: "a", text: "", want: "a"},
		"CRLF":                      {content: "a\r\nb", text: "c\nd\r\n", want: "a\r\nb\r\nc\r\nd\r\n"},
		"CR":                        {content: "a\rb\r", text: "c\nd\r\n", want: "a\rb\rc\rd\r"},
		"LF":                        {content: "a\n", text: "b\r\n", want: "a\nb\n"},
		"no line end to follow":     {content: "a", text: "b\r\n", want: "a\r\nb\r\n"},
		"half a CRLF":               {content: "a\r\nb\r", text: "c\n", want: "a\r\nb\r\nc\r\n"},
		"a progress bar":            {content: "a\n1%\r", text: "2%\r3%\n", want: "a\n1%\r\n2%\r3%\n"},
		"lines within cells":        {content: "h\r\n\"a\nb\nc\nd\"\r\n", text: "e\n", want: "h\r\n\"a\nb\nc\nd\"\r\ne\r\n"},
		"one stray line end":        {content: "a\r\nb\r\nc\n", text: "d\n", want: "a\r\nb\r\nc\nd\r\n"},
		"no second mark":            {content: "\ufeffa\n", text: "\ufeffb\n", want: "\ufeffa\nb\n"},
		"only a mark":               {content: "\ufeff", text: "a\n", want: "\ufeffa\n"},
		"NFD":                       {content: "e\u0301\n", text: "ü한\n", want: "e\u0301\nu\u0308\u1112\u1161\u11ab\n"},
		"NFC":                       {content: "é\n", text: "u\u0308\n", want: "é\nü\n"},
		"no form to follow":         {content: "a\n", text: "u\u0308é", want: "a\nu\u0308é"},
		"a variant of a character":  {content: "é\n", text: "\ufa19u\u0308", want: "é\n\ufa19ü"},
		"ASCII into Windows-1252":   {content: "M\xfcller\r\n", text: "Meyer\n", want: "M\xfcller\r\nMeyer\r\n"},
		"letters into Windows-1252": {content: "M\xfcller\n", text: "Möller\n", err: textedit.ErrUnknownEncoding},
		"UTF-16":                    {content: "\xff\xfe\x57\x5b", text: "a", err: textedit.ErrUTF16},
	} {
		got, err := new(textedit.Editor).Append([]byte(test.content), test.text)
		assert.Equal(t, test.err, err, name)
		assert.Equal(t, test.want, string(got), name)
	}
}

func TestReplace(t *testing.T) {
	for name, test := range map[string]struct {
		content, old, with, want string
		err                      error
	}{
		"LF in CRLF":                  {content: "a\r\nb\r\nc\r\n", old: "a\nb\n", with: "x\ny\nz\n", want: "x\r\ny\r\nz\r\nc\r\n"},
		"CRLF in LF":                  {content: "a\nb\n", old: "a\r\nb", with: "x\r\ny\r\nz", want: "x\ny\nz\n"},
		"LF in CR":                    {content: "a\rb\r", old: "a\nb", with: "b\nc\na", want: "b\rc\ra\r"},
		"a new line in CRLF":          {content: "a\r\nb\r\n", old: "a", with: "a\nx", want: "a\r\nx\r\nb\r\n"},
		"a line end is not split":     {content: "a\r\nb\r\n", old: "\nb", with: "", want: "a\r\n"},
		"a line with its CR":          {content: "a\r\nb\r\n", old: "a\r", with: "x\r", want: "x\r\nb\r\n"},
		"lines within a cell":         {content: "h\r\n\"a\nb\",1\r\n", old: "\"a\nb\",1\n", with: "\"x\ny\",2\n", want: "h\r\n\"x\ny\",2\r\n"},
		"twice but for line ends":     {content: "a\nb a\r\nb", old: "a\nb", with: "x", err: textedit.ErrRepeated},
		"NFC in NFD":                  {content: "Mu\u0308ller 1\n", old: "Müller", with: "Möller", want: "Mo\u0308ller 1\n"},
		"NFD in NFC":                  {content: "Müller 1\n", old: "Mu\u0308ller", with: "Mo\u0308ller", want: "Möller 1\n"},
		"the form of another line":    {content: "e\u0301\na\n", old: "a", with: "ä", want: "e\u0301\na\u0308\n"},
		"the form of its own line":    {content: "é\nu\u0308 a\n", old: "a", with: "ä", want: "é\nu\u0308 a\u0308\n"},
		"twice but for form":          {content: "é e\u0301", old: "é", with: "x", err: textedit.ErrRepeated},
		"what it repeats stays":       {content: "\ufa19 \u212a 1", old: "\u795e K 1", with: "\u795e K 2", want: "\ufa19 \u212a 2"},
		"a letter without its accent": {content: "cafe\u0301", old: "cafe", with: "bar", err: textedit.ErrNotFound},
		"once as whole characters":    {content: "cafe\u0301 cafe", old: "cafe", with: "bar", want: "cafe\u0301 bar"},
		"part of a syllable":          {content: "\u1112\u1161\u11ab", old: "하", with: "x", err: textedit.ErrNotFound},
		"part of an emoji":            {content: "👍🏽", old: "👍", with: "no", err: textedit.ErrNotFound},
		"overlapping":                 {content: "aaa", old: "aa", with: "x", err: textedit.ErrRepeated},
		"the mark stays":              {content: "\ufeffa\n", old: "\ufeffa", with: "b", want: "\ufeffb\n"},
		"no second mark":              {content: "\ufeffa\n", old: "a", with: "\ufeffb", want: "\ufeffb\n"},
		"only the mark goes":          {content: "\ufeffa\n", old: "\ufeffa", with: "a", want: "a\n"},
		"only a line end changes":     {content: "a\r\nb\n", old: "a\r\n", with: "a\n", want: "a\nb\n"},
		"ASCII in Windows-1252":       {content: "M\xfcller,1\x80\r\n", old: "ller,1", with: "ller,2", want: "M\xfcller,2\x80\r\n"},
		"old outside ASCII":           {content: "M\xfcller", old: "Müller", with: "Meyer", err: textedit.ErrUnknownEncoding},
		"new outside ASCII":           {content: "M\xfcller,1", old: "1", with: "€", err: textedit.ErrUnknownEncoding},
		"half of Shift JIS":           {content: "\x83\x41\n", old: "A", with: "B", err: textedit.ErrInsideCharacter},
	} {
		got, err := new(textedit.Editor).Replace([]byte(test.content), test.old, test.with)
		assert.Equal(t, test.err, err, name)
		assert.Equal(t, test.want, string(got), name)
	}
}

// A change to a file in any style must give what the same change gives in plain text, saved in that style.
func TestChangesCommuteWithStyle(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 1))
	letters := []string{"a", "e", "é", "ệ", "한", "하", "が", "か", "й", " ", "\n", "\n", "👍🏽"}
	text := func(most int) (result string) {
		for range 1 + random.IntN(most) {
			result += letters[random.IntN(len(letters))]
		}
		return result
	}
	style := func(mark string) func(string) string {
		form, end := norm.Form(random.IntN(2)), []string{"\n", "\r\n", "\r"}[random.IntN(2+len(mark)/3)]
		return func(plain string) string { return mark + form.String(strings.ReplaceAll(plain, "\n", end)) }
	}
	for range 5000 {
		saved, typed := style([]string{"", "\ufeff"}[random.IntN(2)]), style("")
		before, old, after, with := "ñ\n"+text(9), text(4), text(9), text(4)
		plain := before + old + after
		if old == with {
			continue
		}

		got, err := new(textedit.Editor).Replace([]byte(saved(plain)), typed(old), typed(with))
		if strings.Index(plain, old) != strings.LastIndex(plain, old) {
			require.ErrorIs(t, err, textedit.ErrRepeated)
		} else {
			require.Equal(t, saved(before+with+after), string(got), "%q: %q to %q", saved(plain), typed(old), typed(with))
		}

		got, _ = new(textedit.Editor).Append([]byte(saved(plain+"\n")), typed(with))
		require.Equal(t, saved(plain+"\n"+with), string(got))
	}
}

func FuzzReplace(f *testing.F) {
	f.Add("\ufeffa\r\nu\u0308\u0323b\r", "a\nụ\u0308", "\u0301x\n")
	f.Add("\u0958\u0344\u0f73 \u1112\u1161\u11ab", "한", "하")
	f.Fuzz(func(t *testing.T, content, old, with string) {
		if old == "" || !utf8.ValidString(old) || !utf8.ValidString(with) {
			t.Skip()
		}
		got, err := new(textedit.Editor).Replace([]byte(content), old, with)
		if err == nil && utf8.ValidString(content) {
			require.True(t, utf8.Valid(got), "%q", got)
		}
	})
}

func BenchmarkReplace(b *testing.B) {
	for name, test := range map[string]struct{ line, old string }{
		"ASCII": {"An ordinary line of a note.\n", "end"},
		"CRLF":  {"An ordinary line of a note.\r\n", "\nend"},
		"NFC":   {"Обычная строка этой заметки.\n", "é"},
		"NFD":   {norm.NFD.String("평범한 메모의 한 줄입니다.\n"), "é"},
	} {
		b.Run(name, func(b *testing.B) {
			content := []byte(strings.Repeat(test.line, 1<<20/len(test.line)) + "end é")
			var editor textedit.Editor
			for b.Loop() {
				_, err := editor.Replace(content, test.old, "x")
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(editor.Work), "ns/work")
		})
	}
}
