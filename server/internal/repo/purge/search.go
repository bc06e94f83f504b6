package purge

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"slices"
)

const (
	// maxHeldBytes is the largest file that is held in memory, to be unpacked or to have its text replaced.
	maxHeldBytes = 64 << 20
	// maxUnpackedBytes and maxNesting bound the search of one archive.
	maxUnpackedBytes, maxNesting = 1 << 30, 3
)

var errNotUnpacked = errors.New("an archive could not be unpacked")

// finder is a writer that looks for some forms in all that it is given.
type finder struct {
	forms [][]byte
	// filter, if set, returns the bytes of a write that count.
	filter func([]byte) []byte
	tail   []byte
	found  bool
}

func (f *finder) Write(p []byte) (int, error) {
	if f.found || len(f.forms) == 0 {
		return len(p), nil
	}
	counted := p
	if f.filter != nil {
		counted = f.filter(p)
	}
	f.tail = append(f.tail, counted...)
	f.found = containsAny(f.tail, f.forms)
	longest := len(slices.MaxFunc(f.forms, func(a, b []byte) int { return len(a) - len(b) }))
	f.tail = append(f.tail[:0], f.tail[max(len(f.tail)-longest, 0):]...)
	return len(p), nil
}

// withoutTags returns a filter that drops XML's tags, which may stand in the middle of a word.
func withoutTags() func([]byte) []byte {
	inTag := false
	return func(p []byte) (kept []byte) {
		for _, b := range p {
			if b == '<' || b == '>' && inTag {
				inTag = b == '<'
			} else if !inTag {
				kept = append(kept, b)
			}
		}
		return kept
	}
}

// anyFinds reports whether any of the finders has a match in a stream.
func anyFinds(content io.Reader, finders ...*finder) (bool, error) {
	writers := make([]io.Writer, len(finders))
	for i, each := range finders {
		writers[i] = each
	}
	_, err := io.Copy(io.MultiWriter(writers...), content)
	return slices.ContainsFunc(finders, func(f *finder) bool { return f.found }), err
}

func isArchive(start []byte) bool {
	return bytes.HasPrefix(start, []byte("PK\x03\x04")) || bytes.HasPrefix(start, []byte("\x1f\x8b"))
}

// unpacker searches the members of zip and gzip files. In an Office file they have all that its parsed
// text may lack, such as formulas, exact values and tracked deletions.
type unpacker struct {
	texts *texts
	room  int64
}

// search gives errNotUnpacked if it finds no match and could not read everything.
func (u *unpacker) search(archive []byte, depth int) (found bool, failure error) {
	if archive[0] != 'P' {
		member, err := gzip.NewReader(bytes.NewReader(archive))
		if err != nil {
			return false, errNotUnpacked
		}
		return u.searchMember(member, depth)
	}
	members, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return false, errNotUnpacked
	}
	for _, file := range members.File {
		member, err := file.Open()
		if err == nil {
			found, err = u.searchMember(member, depth)
			_ = member.Close()
		}
		if found {
			return true, nil
		} else if err != nil {
			failure = errNotUnpacked
		}
	}
	return false, failure
}

func (u *unpacker) searchMember(member io.Reader, depth int) (bool, error) {
	limited := &io.LimitedReader{R: member, N: u.room}
	start := make([]byte, 4)
	n, _ := io.ReadFull(limited, start) // An error comes again with the next read.
	content := io.MultiReader(bytes.NewReader(start[:n]), limited)
	var nested []byte
	if isArchive(start[:n]) {
		nested, _ = io.ReadAll(io.LimitReader(content, maxHeldBytes))
		content = io.MultiReader(bytes.NewReader(nested), content)
	}
	found, err := anyFinds(content, &finder{forms: u.texts.all}, &finder{forms: u.texts.narrow.forms, filter: withoutTags()})
	u.room = limited.N
	switch {
	case found:
		return true, nil
	case err != nil || u.room == 0 || nested != nil && depth == maxNesting:
		return false, errNotUnpacked
	case nested != nil:
		return u.search(nested, depth+1)
	}
	return false, nil
}
