package rename

import (
	"maps"
	"path"
	"regexp"
	"slices"

	"bothy.example/bothy/internal/lfs"
)

// A change with more files or text than this has no renames with edits, since a look at only some files could miss a rival.
const (
	maxFiles     = 8000
	maxReadBytes = 64 << 20
)

const (
	// The files of a change share comparedBytes, and only the start of each is compared, up to maxStart.
	comparedBytes = 8 << 20
	maxStart      = 256 << 10
	// neighboursEachSide is how many files before and after a name are read, to learn what its folder's files have in common.
	neighboursEachSide = 4
	// maxGrowth is how many times as long a file may become, and still be recognised.
	maxGrowth = 4
)

// shared marks a phrase that more than one of the old files has, and that so identifies none.
const shared = -1

// source is an old file that may have been renamed.
type source struct {
	path  string
	words []uint64
	// phrases is how many it has, and own is how many of them no other old file has.
	phrases, own int
}

// comparison finds the new files that hold most of what was particular to an old one.
type comparison struct {
	// start is how much of each file is compared, and unread is how many more bytes may be read.
	start  int
	unread int64

	sources []source
	// owners maps a phrase to the index of its source, or to shared. lengths holds the phrase lengths in use.
	owners  map[uint64]int32
	lengths []int
}

// findSimilar maps each old file's path to those of the new files that resemble it.
func findSimilar(before, after []File, folder Folder) (map[string][]string, error) {
	notText := func(file File) bool { return !file.isText() }
	before, after = slices.DeleteFunc(slices.Clone(before), notText), slices.DeleteFunc(slices.Clone(after), notText)
	count, size := len(before)+len(after), int64(0)
	for _, file := range slices.Concat(before, after) {
		size += file.Size
	}
	if len(before) == 0 || len(after) == 0 || count > maxFiles || size > maxReadBytes {
		return nil, nil
	}
	c := &comparison{start: min(comparedBytes/count, maxStart), unread: 2 * maxReadBytes, owners: map[uint64]int32{}}
	if err := c.index(before); err != nil {
		return nil, err
	}
	texts := make([][]uint64, len(after))
	for i, file := range after {
		var err error
		texts[i], err = c.read(file)
		if err != nil {
			return nil, err
		}
	}
	similar := c.match(after, texts)
	if len(similar) == 0 {
		return nil, nil
	}
	// Neighbours are read only now, since most changes have nothing that looks like a rename.
	neighbours, err := neighboursOf(similar, before, folder)
	if err != nil {
		return nil, err
	}
	if complete, err := c.discount(neighbours, folder); err != nil || !complete {
		return nil, err
	}
	return c.match(after, texts), nil
}

func (c *comparison) read(file File) ([]uint64, error) {
	c.unread -= file.Size
	content, err := file.Read()
	if err != nil || lfs.IsBinary(content) {
		return nil, err
	}
	return wordsOf(content[:min(len(content), c.start)]), nil
}

func (c *comparison) index(before []File) error {
	for i, file := range before {
		words, err := c.read(file)
		if err != nil {
			return err
		}
		length := phraseLength(words)
		if !slices.Contains(c.lengths, length) {
			c.lengths = append(c.lengths, length)
		}
		phrases := phrasesOf(words, length)
		c.sources = append(c.sources, source{path: file.Path, words: words, phrases: len(phrases)})
		for _, phrase := range phrases {
			c.owners[phrase] = int32(i)
		}
	}
	for i, old := range c.sources {
		c.share(old.words, int32(i))
	}
	for i := range c.sources {
		c.sources[i].own = 0
	}
	for _, owner := range c.owners {
		if owner != shared {
			c.sources[owner].own++
		}
	}
	return nil
}

// share takes the phrases of a text away from every source but one.
func (c *comparison) share(words []uint64, except int32) {
	for _, length := range c.lengths {
		for _, phrase := range phrasesOf(words, length) {
			if owner, ok := c.owners[phrase]; ok && owner != shared && owner != except {
				c.owners[phrase] = shared
				c.sources[owner].own--
			}
		}
	}
}

// discount shares the phrases of the files at paths. It reports false if they are too much to read.
func (c *comparison) discount(paths []string, folder Folder) (complete bool, err error) {
	compared := 0
	for _, path := range paths {
		file, err := folder.Open(path)
		if err != nil {
			return false, err
		}
		if !file.isText() {
			continue
		}
		compared += int(min(file.Size, int64(c.start)))
		if file.Size > c.unread || compared > comparedBytes {
			return false, nil
		}
		words, err := c.read(file)
		if err != nil {
			return false, err
		}
		c.share(words, shared)
	}
	return true, nil
}

func (c *comparison) match(after []File, texts [][]uint64) map[string][]string {
	similar := map[string][]string{}
	series := regexp.MustCompile(`[0-9]+`)
	for i, file := range after {
		kept, template := c.count(texts[i])
		for index, own := range kept {
			old := c.sources[index]
			switch {
			case 2*own <= old.own, 2*min(own+template, old.phrases) <= old.phrases, len(texts[i]) > maxGrowth*len(old.words):
			case inSeries(series, old.path, file.Path) && !containsAll(texts[i], old.words):
			default:
				similar[old.path] = append(similar[old.path], file.Path)
			}
		}
	}
	return similar
}

// count returns how many of each source's own phrases a text has, and how many of the shared ones.
func (c *comparison) count(words []uint64) (own map[int32]int, template int) {
	own = map[int32]int{}
	for _, length := range c.lengths {
		for _, phrase := range phrasesOf(words, length) {
			if owner, ok := c.owners[phrase]; ok && owner == shared {
				template++
			} else if ok {
				own[owner]++
			}
		}
	}
	return own, template
}

// inSeries reports whether two names differ only in their numbers, as those of two days or two invoices do.
// A number after a "v" is a version of one file.
func inSeries(numbers *regexp.Regexp, from, to string) bool {
	from, to = path.Base(from), path.Base(to)
	pattern := func(name string) string {
		for _, at := range slices.Backward(numbers.FindAllStringIndex(name, -1)) {
			if at[0] == 0 || name[at[0]-1] != 'v' {
				name = name[:at[0]] + "0" + name[at[1]:]
			}
		}
		return name
	}
	return from != to && pattern(from) == pattern(to)
}

func containsAll(words, wanted []uint64) bool {
	sorted := slices.Sorted(slices.Values(words))
	return !slices.ContainsFunc(wanted, func(word uint64) bool {
		_, found := slices.BinarySearch(sorted, word)
		return !found
	})
}

// neighboursOf returns the files of the same kind whose names are nearest to each end of a possible rename, apart from the sources.
func neighboursOf(similar map[string][]string, sources []File, folder Folder) ([]string, error) {
	isSource := map[string]bool{}
	for _, file := range sources {
		isSource[file.Path] = true
	}
	type kind struct{ dir, extension string }
	ends := map[kind][]string{}
	for from, targets := range similar {
		for _, end := range append([]string{from}, targets...) {
			dir, _ := path.Split(end)
			key := kind{dir[:max(0, len(dir)-1)], path.Ext(end)}
			ends[key] = append(ends[key], end)
		}
	}
	listed, neighbours := map[string][]string{}, map[string]bool{}
	for key, paths := range ends {
		if _, ok := listed[key.dir]; !ok {
			files, err := folder.List(key.dir)
			if err != nil {
				return nil, err
			}
			listed[key.dir] = slices.Sorted(slices.Values(files))
		}
		others := slices.DeleteFunc(slices.Clone(listed[key.dir]), func(other string) bool { return isSource[other] || path.Ext(other) != key.extension })
		for _, end := range paths {
			at, _ := slices.BinarySearch(others, end)
			for _, near := range others[max(0, at-neighboursEachSide):min(len(others), at+neighboursEachSide)] {
				neighbours[near] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(neighbours)), nil
}
