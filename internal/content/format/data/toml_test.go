package data_test

import (
	"testing"

	"bothy.example/bothy/internal/content/format/data"
)

func tomlOutlines() [][2]string {
	return [][2]string{
		{"", "{}"},
		{"# only\n", "{c<# only>}"},
		{"a = 1 # why\nb . 'c' = 1979-05-27 07:32:00\n", "{<a = 1 # why> <b . 'c' = 1979-05-27 07:32:00>}"},
		{"a = \"\"\"\n# x\\\"\"\"\"\"\nb = '''\n[t]\\'''", "{<a = \"\"\"\n# x\\\"\"\"\"\"> <b = '''\n[t]\\'''>}"},
		{"a = [1, 2e-3]\nb = { c = [], d.e = true }\n", "{a(<1> <2e-3>) b{c[] <d.e = true>}}"},
		{"a = [\n  'x',\n  'y',\n]\n", "{a[<'x'> <'y'>]}"},
		{"a = [\n  'x', # why\n  # note\n  'y',\n]\n", "{a[<'x', # why> c<# note> <'y',>]}"},
		{"a = [ 'x' # why\n  , 'y' ]\n", "{<a = [ 'x' # why\n  , 'y' ]>}"},
		{"# top\n\n# about t\n[t] # why\na = 1\n# b = 2\n\n[t.u]\n[v.w]\n", "{c<# top> [t]{<a = 1> c<# b = 2> [t.u]{}} [v.w]{}}"},
		{"[[p]]\nname = 'a'\n[p.q]\n[[p]]\nname = 'b'\n[[p.r]]\n", "{[[p]][a{<name = 'a'> [p.q]{}} b{<name = 'b'> [[p.r]][{}]}]}"},
		{"[[p]]\n[t]\n[[p]]\n", "{[[p]][{}] [t]{} [[p]] (2)[{}]}"},
		{"[[p]]\n[t]\n[p.q]\n", "<[[p]]\n[t]\n[p.q]\n>"},
	}
}

func TestTOMLOutline(t *testing.T) { checkOutlines(t, data.TOML, tomlOutlines()) }

func TestTOMLMeaning(t *testing.T) {
	checkMeanings(t, data.TOML, [][]string{
		{`a.b = "x"`, `"a" . 'b'='x'`, "a.b = '''\nx'''\r\n", `a.b = "\u0078"`},
		{`"a.b" = "x"`}, {`a = 1`}, {`a = "1"`}, {`a = 0x1`}, {`a = 1 # x`}, {`a = 1 # y`}, {`"" = 1`},
		{"a = ['x', 'y']", "a = [\n  'x',\n  'y',\n]"},
		{"a = [\n  'x', # x\n  'y',\n]"},
		{"[t]", "[ 't' ]\n"}, {"[[t]]"}, {"[t] # x"}, {"# y\n[t]"}, {"[t]\na = 1"}, {"a = 1\n[t]"},
	})
}

func TestTOMLRefusals(t *testing.T) {
	checkRefused(t, data.TOML, []string{
		"a =", "a = x", "a = [1", "[t", "a = 1 b = 2", "a = 2021-13-01", "a = 1\n'a' = 2", "a = {b = 1, \"\\u0062\" = 2}",
		"[t]\n[t]", "[t]\n[u]\n[t]", "t = 1\n[t]", "t.a = 1\n[t]", "[[t]]\n[t]", "a = 1\na.b = 2",
	})
}

func FuzzTOML(f *testing.F) { fuzzAdapter(f, data.TOML, tomlOutlines()) }
