package folder

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/fsync"
)

// No key starts with a dot or contains a plus, so none of these names can collide with an object's.
const (
	formatFile   = ".format"
	uploadsDir   = ".uploads"
	fanOutPrefix = "+"

	format = 1
	// minIDLength separates ids and hashes from fixed names such as "lfs". One folder could hold
	// millions of ids, so they are spread over subfolders.
	minIDLength = 10
)

// path returns the file of a key. It puts each id in the key into one of 256 subfolders, as in
// lfs/+3f/REPO/+a0/OID.
func (s *Store) path(key string) (string, error) {
	if err := blob.CheckKey(key); err != nil {
		return "", err
	}
	parts := []string{s.root}
	for segment := range strings.SplitSeq(key, "/") {
		if len(segment) >= minIDLength {
			parts = append(parts, fmt.Sprintf("%s%02x", fanOutPrefix, crc32.ChecksumIEEE([]byte(segment))&0xff))
		}
		parts = append(parts, segment)
	}
	return filepath.Join(parts...), nil
}

func checkFormat(root string) error {
	path := filepath.Join(root, formatFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		err := fsync.ReplaceFile(path, filepath.Join(root, uploadsDir), 0o600, strings.NewReader(fmt.Sprintln(format)))
		return errors.Join(err, fsync.Path(filepath.Dir(root)))
	} else if err != nil {
		return err
	}
	stored, err := strconv.Atoi(strings.TrimSpace(string(content)))
	if err != nil {
		return fmt.Errorf("%s should hold a format number: %w", path, err)
	}
	if stored > format {
		return fmt.Errorf("%s is in format %d, and this bothyd reads formats up to %d: run a newer bothyd", root, stored, format)
	}
	return nil
}
