package gitimport

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// go-git's own package for commits and trees links OpenPGP, whose start-up every
// other command would pay for. The few fields that an import needs are read here.

// commit also serves for a tag, which has a target and no tree.
type commit struct {
	id, tree, firstParent, target plumbing.Hash
	authored                      time.Time
	encoding, message             string
}

type entry struct {
	name string
	mode filemode.FileMode
	id   plumbing.Hash
}

func (s *source) read(kind plumbing.ObjectType, id plumbing.Hash) ([]byte, error) {
	content, _, err := openObject(s.store, kind, id)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

func (s *source) commit(kind plumbing.ObjectType, id plumbing.Hash) (commit, error) {
	content, err := s.read(kind, id)
	head, message, _ := strings.Cut(string(content), "\n\n")
	parsed := commit{id: id, message: message, authored: time.Unix(0, 0).UTC()}
	for line := range strings.SplitSeq(head, "\n") {
		switch field, value, _ := strings.Cut(line, " "); {
		case field == "tree":
			parsed.tree = plumbing.NewHash(value)
		case field == "parent" && parsed.firstParent.IsZero():
			parsed.firstParent = plumbing.NewHash(value)
		case field == "object":
			parsed.target = plumbing.NewHash(value)
		case field == "encoding":
			parsed.encoding = value
		case field == "author":
			digits, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:]), " ")
			// Git, too, shows a date that it cannot read as 1970. 37 bits end before the year 9999.
			if seconds, err := strconv.ParseUint(digits, 10, 37); err == nil {
				parsed.authored = time.Unix(int64(seconds), 0).UTC()
			}
		}
	}
	return parsed, err
}

// entries lists a tree, of which the zero id is the empty one.
func (s *source) entries(tree plumbing.Hash) ([]entry, error) {
	if tree.IsZero() {
		return nil, nil
	}
	content, err := s.read(plumbing.TreeObject, tree)
	var entries []entry
	for err == nil && len(content) > 0 {
		var next entry
		head, rest, _ := bytes.Cut(content, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		next.mode, err = filemode.New(mode)
		if err != nil || len(rest) < len(next.id) {
			return nil, unreadable(tree, errors.New("the tree is malformed"))
		}
		next.name = name
		content = rest[copy(next.id[:], rest):]
		entries = append(entries, next)
	}
	return entries, err
}
