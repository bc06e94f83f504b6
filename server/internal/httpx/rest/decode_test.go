package rest

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzDecodeAgreesWithTheStandardLibrary(f *testing.F) {
	for _, body := range []string{
		`{"a":[1,-2.50e3,true,false,null,{},[]],"b":"\u00e9\n\ud83d\ude00é","a2":{"c":""}} `, `{"a":1,"a":2}`, `null`, `12`, `""`,
		``, ` `, `{`, `[`, `[1`, `[1,]`, `[1}`, `{"a"}`, `{"a":}`, `{"a":1,}`, `{"a":1]`, `{1:2}`, `{[]:2}`, `{"a":"b`, `01`, `{}{}`, `{}x`, `]`, "\"\xff\"", "\"\n\"",
	} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		got, err := decode(iotest.OneByteReader(strings.NewReader(body)))
		body = strings.TrimPrefix(body, byteOrderMark)
		if !json.Valid([]byte(body)) || !utf8.ValidString(body) {
			require.Error(t, err)
			return
		}
		if err != nil {
			require.ErrorContains(t, err, "surrogate")
			return
		}
		var want any
		standard := json.NewDecoder(strings.NewReader(body))
		standard.UseNumber()
		require.NoError(t, standard.Decode(&want))
		require.Equal(t, want, got)
	})
}
