package journal

import (
	"bufio"
	"errors"
	"io"
	"io/fs"

	"bothy.example/bothy/server/internal/storage/fence"
)

// AddAuthors adds the name of every user who made a version to names. It skips damaged lines, so
// that they hide no other author.
func (j *Journal) AddAuthors(names map[string]bool) error {
	file, err := fence.Open(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	for lines := bufio.NewReader(file); ; {
		text, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if content, err := decodeLine(text); err == nil && content.Entry != nil {
			names[content.Entry.User] = true
		}
	}
}
