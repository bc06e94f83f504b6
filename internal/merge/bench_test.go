package merge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// BenchmarkMerge merges files of 4 MiB: with one edit at each end, and then with sides that are made to be slow.
func BenchmarkMerge(b *testing.B) {
	for _, kind := range []struct{ path, open, entry, closing string }{
		{"prose.md", "", "Sentence # is here. Another follows it on line #.\n\n", ""},
		{"paragraph.md", "", "Sentence # is here and goes on. ", "\n"},
		{"list.md", "", "- Item # of a long list\n", ""},
		{"sections.md", "", "## Entry #\n\nstatus: ok\n\n", ""},
		{"rows.csv", "id,name,note\n", "#,name #,some more words here to fill the row up\n", ""},
		{"list.json", "[", `{"id":#,"note":"some more words here to fill it"},`, "0]"},
		{"keys.yaml", "", "key#: value number # and more\n", ""},
		{"keys.toml", "", "key# = \"value number # and more\"\n", ""},
		{"records.log", "", "batch # is ok and took no time\n", ""},
	} {
		count := 4 << 20 / (len(kind.entry) + 10)
		numbered := func(number func(i int) int) []string {
			all := make([]string, count)
			for i := range all {
				all[i] = strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(kind.entry, "## ", "\x00"), "#", fmt.Sprint(number(i))), "\x00", "## ")
			}
			return all
		}
		random := rand.New(rand.NewPCG(1, 1))
		shuffled := func(all []string) []string {
			all = slices.Clone(all)
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			return all
		}
		from := func(start int) []string { return numbered(func(i int) int { return start + i }) }
		few := func() []string { return numbered(func(int) int { return random.IntN(3) }) }
		base := from(0)
		for _, sides := range []struct {
			name               string
			base, theirs, mine []string
		}{
			{"two edits", base, base[1:], base[:count-1]},
			{"shuffled", base, shuffled(base), shuffled(base)},
			{"rewritten", base, from(count), from(2 * count)},
			{"repeats", few(), few(), few()},
		} {
			text := func(all []string) []byte { return []byte(kind.open + strings.Join(all, "") + kind.closing) }
			b.Run(kind.path+"/"+sides.name, func(b *testing.B) {
				base, theirs, mine := text(sides.base), text(sides.theirs), text(sides.mine)
				b.ReportAllocs()
				for b.Loop() {
					Text(kind.path, base, theirs, mine, Options{KeepBoth: defaultKeepBoth()})
				}
			})
		}
	}
}
