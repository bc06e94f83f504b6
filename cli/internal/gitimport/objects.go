package gitimport

import (
	"bytes"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"bothy.example/bothy/cli/internal/shell"
)

const (
	commitKind = "commit"
	treeKind   = "tree"
	blobKind   = "blob"
)

// objectID has room for SHA-256. A SHA-1 id ends in zeros.
type objectID [32]byte

// fileMode is the mode of a tree's entry.
type fileMode uint32

const (
	modeNone       fileMode = 0
	modeFolder     fileMode = 0o040000
	modeFile       fileMode = 0o100644
	modeExecutable fileMode = 0o100755
	modeSymlink    fileMode = 0o120000
	modeSubmodule  fileMode = 0o160000
)

// canonical drops the permissions that old programs recorded and Git ignores.
func (m fileMode) canonical() fileMode {
	const kind, regular, ownerExecutes = 0o170000, 0o100000, 0o100
	switch {
	case m&kind == modeFolder, m&kind == modeSymlink:
		return m & kind
	case m&kind != regular:
		return modeSubmodule
	case m&ownerExecutes != 0:
		return modeExecutable
	}
	return modeFile
}

func (m fileMode) hasContent() bool { return m == modeFile || m == modeExecutable || m == modeSymlink }

type commit struct {
	id                string
	tree              objectID
	hasParent         bool
	authored          time.Time
	encoding, message string
}

type entry struct {
	name string
	mode fileMode
	id   objectID
}

func (s *source) commit(id string) (commit, error) {
	content, err := s.objects.read(commitKind, id)
	if err != nil {
		return commit{}, err
	}
	head, message, _ := strings.Cut(string(content), "\n\n")
	parsed := commit{id: id, message: message, authored: time.Unix(0, 0).UTC()}
	for line := range strings.SplitSeq(head, "\n") {
		switch field, value, _ := strings.Cut(line, " "); {
		case field == "tree" && parsed.tree == objectID{}:
			raw, _ := hex.DecodeString(value) // Git has parsed this line to list the commit.
			copy(parsed.tree[:], raw)
		case field == "parent":
			parsed.hasParent = true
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
	if parsed.tree == (objectID{}) {
		return commit{}, malformed(commitKind, id)
	}
	return parsed, nil
}

// entries lists a tree, of which the zero id is the empty one.
func (s *source) entries(tree objectID) ([]entry, error) {
	if tree == (objectID{}) {
		return nil, nil
	}
	content, err := s.objects.read(treeKind, s.name(tree))
	if err != nil {
		return nil, err
	}
	var entries []entry
	for len(content) > 0 {
		head, rest, _ := bytes.Cut(content, []byte{0})
		digits, name, _ := strings.Cut(string(head), " ")
		mode, err := strconv.ParseUint(digits, 8, 32)
		if err != nil || len(rest) < s.idSize {
			return nil, malformed(treeKind, s.name(tree))
		}
		next := entry{name: name, mode: fileMode(mode).canonical()}
		content = rest[copy(next.id[:s.idSize], rest):]
		entries = append(entries, next)
	}
	return entries, nil
}

func malformed(kind, id string) error {
	return shell.Failf("the Git %s %s is malformed", kind, id).WithHint("Run git fsck in the source.")
}
