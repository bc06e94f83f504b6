package rename

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type tree map[string]string

func (t tree) file(name string) File {
	return File{Path: name, ID: t[name], Size: int64(len(t[name])), Read: func() ([]byte, error) { return []byte(t[name]), nil }}
}

func (t tree) files(keep func(name string) bool) (files []File) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if keep(name) {
			files = append(files, t.file(name))
		}
	}
	return files
}

func (t tree) folder() Folder {
	return Folder{
		Open: func(name string) (File, error) { return t.file(name), nil },
		List: func(dir string) ([]string, error) {
			return slices.DeleteFunc(slices.Collect(maps.Keys(t)), func(name string) bool { return path.Dir(name) != path.Clean(dir) }), nil
		},
	}
}

func (t tree) lacks(name string) bool {
	_, ok := t[name]
	return !ok
}

func pairs(t testing.TB, before, after tree) tree {
	moves, err := Pair(before.files(after.lacks), after.files(before.lacks), before.folder())
	require.NoError(t, err)
	found := tree{}
	for _, move := range moves {
		found[move.From] = move.To
	}
	return found
}

func prose(seed, words int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	var text strings.Builder
	for range words {
		fmt.Fprintf(&text, "w%d ", random.IntN(2000))
	}
	return text.String()
}

func bits(seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	var text strings.Builder
	for range 400 {
		fmt.Fprintf(&text, "%d,%d\n", random.IntN(2), random.IntN(3))
	}
	return text.String()
}

// form is mostly a template's text.
func form(n int) string { return prose(0, 100) + prose(n+1, 12) + prose(-1, 100) }

func TestPair(t *testing.T) {
	text := prose(1, 200)
	for name, c := range map[string]struct{ before, after, want tree }{
		"identical":                {tree{"a": "x"}, tree{"b": "x"}, tree{"a": "b"}},
		"two identical":            {tree{"a": text, "b": text}, tree{"y": text, "z": text}, tree{}},
		"two identical, one edit":  {tree{"a": text, "b": text}, tree{"y": text, "z": text + "more"}, tree{}},
		"two copies":               {tree{"a": text}, tree{"y": text, "z": text}, tree{}},
		"the name decides":         {tree{"a/x": "t", "a/y": "t"}, tree{"b/x": "t", "b/y": "t"}, tree{"a/x": "b/x", "a/y": "b/y"}},
		"the folder decides":       {tree{"o/a/x": "t", "o/b/x": "t"}, tree{"n/a/x": "t", "n/b/x": "t"}, tree{"o/a/x": "n/a/x", "o/b/x": "n/b/x"}},
		"empty":                    {tree{"a/x": ""}, tree{"b/x": ""}, tree{}},
		"edited":                   {tree{"a": text}, tree{"b": "Title\n" + text[100:]}, tree{"a": "b"}},
		"wrapped anew":             {tree{"a": text}, tree{"b": strings.ReplaceAll(text, " ", "\r\n")}, tree{"a": "b"}},
		"short":                    {tree{"a": "one\ntwo\nthree\n"}, tree{"b": "one\n2\nthree\n"}, tree{"a": "b"}},
		"short and unrelated":      {tree{"a": "# Notes\nbuy milk\n"}, tree{"b": "# Notes\ncall Mira\n"}, tree{}},
		"a heading in a long text": {tree{"a": "# Notes\n"}, tree{"b": "# Notes\n" + text}, tree{}},
		"without spaces":           {tree{"a": "今年の売上は四パーセント増えた。来年も続く。"}, tree{"b": "今年の売上は五パーセント増えた。来年も続く。"}, tree{"a": "b"}},
		"unrelated":                {tree{"a": text}, tree{"b": prose(2, 200)}, tree{}},
		"unrelated tables":         {tree{"a": bits(1)}, tree{"b": bits(2)}, tree{}},
		"an edited table":          {tree{"a": bits(1)}, tree{"b": bits(1) + "7,7\n"}, tree{"a": "b"}},
		"two edited copies":        {tree{"a": text}, tree{"y": text + "y", "z": text + "z"}, tree{}},
		"joined":                   {tree{"a": text, "b": prose(2, 200)}, tree{"c": text + prose(2, 200)}, tree{}},
		"another of a template":    {tree{"ann": form(1), "bob": form(2)}, tree{"bob": form(2), "cy": form(3)}, tree{}},
		"an edited form":           {tree{"ann": form(1), "bob": form(2)}, tree{"bob": form(2), "cy": form(1) + "paid"}, tree{"ann": "cy"}},
		"the next of a series":     {tree{"05-01.md": form(1)}, tree{"05-02.md": form(2)}, tree{}},
		"the next version":         {tree{"plan-v1.md": text}, tree{"plan-v2.md": text[100:]}, tree{"plan-v1.md": "plan-v2.md"}},
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, c.want, pairs(t, c.before, c.after)) })
	}
}

// manyForms renames and edits every other form, and replaces the rest with new ones.
func manyForms(count int) (before, after, want tree) {
	before, after, want = tree{}, tree{}, tree{}
	for i, n := range rand.New(rand.NewPCG(1, 1)).Perm(count) {
		from, to := fmt.Sprintf("old/a%d.md", i), fmt.Sprintf("new/b%d.md", n)
		before[from], after[to] = form(i), form(count+i)
		if i%2 == 0 {
			after[to], want[from] = form(i)+"checked", to
		}
	}
	return before, after, want
}

func TestFilesOfOneTemplateAreToldApart(t *testing.T) {
	before, after, want := manyForms(300)
	require.Equal(t, want, pairs(t, before, after))
}

func TestTooMuchTextIsNotRead(t *testing.T) {
	read := func() ([]byte, error) { return nil, fmt.Errorf("read") }
	moves, err := Pair([]File{{"a", "1", maxReadBytes, read}, {"c", "3", 1, read}}, []File{{"b", "2", 1, read}, {"d", "3", 1, read}}, Folder{})
	require.NoError(t, err)
	require.Equal(t, []Move{{From: "c", To: "d"}}, moves)
}

func TestDisplaced(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want tree }{
		"a swap":             {tree{"a": form(1), "b": form(2)}, tree{"a": form(2), "b": form(1) + "paid"}, tree{"a": "b", "b": "a"}},
		"a chain":            {tree{"a": prose(1, 50)}, tree{"a": prose(2, 50), "b": prose(1, 50)}, tree{"a": "b"}},
		"a backup":           {tree{"a": prose(1, 50)}, tree{"a": prose(1, 60), "b": prose(1, 50)}, tree{}},
		"a log that grew":    {tree{"a": "ok\n"}, tree{"a": "ok\nok\n", "b": "ok\n"}, tree{}},
		"a rewrite":          {tree{"a": prose(1, 50)}, tree{"a": prose(2, 50), "b": prose(3, 50)}, tree{}},
		"edits to two forms": {tree{"a": form(1), "b": form(2)}, tree{"a": form(1) + "paid", "b": form(2) + "paid"}, tree{}},
	} {
		t.Run(name, func(t *testing.T) {
			all := func(string) bool { return true }
			found, err := Displaced(c.before.files(all), c.after.files(all), c.before.folder())
			require.NoError(t, err)
			require.Equal(t, c.want, tree(found))
		})
	}
}

func BenchmarkPairThousandsOfEditedFiles(b *testing.B) {
	before, after, _ := manyForms(3000)
	for b.Loop() {
		pairs(b, before, after)
	}
}
