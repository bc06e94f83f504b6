package data_test

import (
	"testing"

	"bothy.example/bothy/internal/content/format/data"
)

func yamlOutlines() [][2]string {
	return [][2]string{
		{"", "{}"},
		{"# one\n# two\n\n# three\n", "{c<# one\n# two> c<# three>}"},
		{"é: ü # why\nb:\nc: 'it''s # no'\nd: x#y", "{<é: ü # why> <b:> <c: 'it''s # no'> <d: x#y>}"},
		{"a:\n  # first\n  b: 1\n  # last\n# next\nc: 2\n", "{a{c<# first> <b: 1> c<# last>} c<# next> <c: 2>}"},
		{"a:\n- x\n# between\n- y\n# next\nb: 2\n", "{a[<- x> c<# between> <- y>] c<# next> <b: 2>}"},
		{"- id: a\n  n: 2\n- - 1\n  - 2\n-\n", "[a{<id: a> <n: 2>} (<- 1> <- 2>) <->]"},
		{"- # why\n  a: 1\n", "[{c<# why> <a: 1>}]"},
		{"a: | # why\n  x\n  # text\n\n# note\nb: >-\n  y\n", "{<a: | # why\n  x\n  # text> c<# note> <b: >-\n  y>}"},
		{"a: |+\n  x\n\n\nb: |+\n\nc: |\n", "{<a: |+\n  x\n\n> <b: |+\n> <c: |>}"},
		{"a: one\n  two\n\n  three\nb: \"x\n # y\"\n", "{<a: one\n  two\n\n  three> <b: \"x\n # y\">}"},
		{"a: [x, 'y', {k: v, w}] # why\nb: {}\n", "{a[<x> <'y'> {<k: v> <w>}] b{}}"},
		{"a: [\n  x, # why\n  # note\n  y\n]\n", "{a[<x, # why> c<# note> <y>]}"},
		{"a: &x !t\n  b: &y 1\nc:\n  <<: *x\n  d: *y\n", "{a{<b: &y 1>} c{<<<: *x> <d: *y>}}"},
		{"# top\n%YAML 1.1\n---\na: 1\n...\n---\n# none\n---\n- b\n---\n", "{<a: 1>} {c<# none>} [<- b>] {}"},
		{"kind: Pod\nmetadata: {name: a}\n---\n1\n", "Pod/a{<kind: Pod> metadata{<name: a>}} <1>"},
		{"# top\n[a]\n# end\n", "[<a>]"},
		{"a:\n  ? [k]\n  : v\n# next\nb: [k: v]\nc: {{ x }}\n", "{<a:\n  ? [k]\n  : v> c<# next> <b: [k: v]> <c: {{ x }}>}"},
		{"? a\n: 1\n", "<? a\n: 1\n>"},
		{"a: 'x\u2028y'\n", "<a: 'x\u2028y'\n>"},
	}
}

func TestYAMLOutline(t *testing.T) { checkOutlines(t, data.YAML, yamlOutlines()) }

func TestYAMLMeaning(t *testing.T) {
	checkMeanings(t, data.YAML, [][]string{
		{"a: x y", "'a': \"x y\"\r\n", "a: x\n  y\n", "a: >-\n  x\n  y\n", "---\n{a: x y}\n"},
		{"a: [x, z]", "a:\n- x\n- z", "a:\n    - 'x'\n\n    - z\n"},
		{"a:", "a: ~", "a: null"},
		{"a: ''"}, {"a: 1"}, {"a: '1'"}, {"a: 0x1"}, {"a: no"}, {"a: 'no'"}, {"a: 1:30"}, {"a: '1:30'"}, {"1: a"}, {"'1': a"},
		{"a: 1 # x"}, {"a: 1 # y"}, {"a: # x\n  - 1"}, {"a: # y\n  - 1"}, {"a: [1] # z"}, {"a: [1]"},
		{"a: &x 1"}, {"a: &y 1"}, {"a: !t 1"}, {"a: &x [1]"}, {"a: !t [1]"},
		{"a: |\n  x\n"}, {"a: |+\n  x\n\n"}, {"a: | # x\n  x\n"},
		{"# x\n---\na: 1"}, {"# y\n---\na: 1"}, {"[a]\n# x"}, {"[a]\n# y"},
		{"a: &x 1\nb: *x\nc: &x 2"}, {"a: &x 1\nc: &x 2\nb: *x"},
	})
}

func TestYAMLRefusals(t *testing.T) {
	checkRefused(t, data.YAML, []string{
		"a: [", "a: b: c", "a:\n\t- b", "a: 1\n'a': 2", "- {a: 1, \"\\x61\": 2}", "16: a\n0x10: b", "true: a\nTrue: b",
		"? [a]\n? [a]", "&k a: 1\n*k : 2", "a: *x", "a: &x 1\n---\nb: *x", "a: !!int x", "<<: 1", "a: 1\n---\nb: 1\nb: 2",
	})
}

func FuzzYAML(f *testing.F) { fuzzAdapter(f, data.YAML, yamlOutlines()) }
