package parsed

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

// recordFile says what was written under _parsed/. It is only a cache: without it, every text is fetched and compared.
const recordFile = pathrule.StateDir + "/parsed"

// folder is _parsed/, with what is known of its files. The maps' keys are folded paths, since the filesystem may respell a name.
type folder struct {
	tree *worktree.Tree
	// intact holds the files that are as they were written.
	intact map[string]located
	// unchecked holds the files that were there when there was no record, until they have been compared with the server's text.
	unchecked map[string]bool
	// altered lists the files that someone else has edited or added.
	altered []string
	// hasRecord means that recordFile exists, and dirty that it is to be written.
	hasRecord, dirty bool
}

type located struct {
	worktree.File
	path string
}

// Altered returns the selected files under _parsed/ that someone has edited or added.
func Altered(tree *worktree.Tree, selected pathset.Set) ([]string, error) {
	if !selected.Overlaps(pathrule.ParsedDir) {
		return nil, nil
	}
	f, err := survey(tree)
	return slices.DeleteFunc(f.altered, func(path string) bool { return !selected.Contains(path) }), err
}

// survey reads only the files whose stamps have changed.
func survey(tree *worktree.Tree) (*folder, error) {
	written, hasRecord := readRecord(tree)
	f := &folder{tree: tree, intact: make(map[string]located, len(written)), unchecked: map[string]bool{}, hasRecord: hasRecord, dirty: !hasRecord}
	err := tree.Stamps(pathrule.ParsedDir, func(path string, stamp worktree.Stamp) error {
		key := pathrule.Fold(path)
		known, recorded := written[key]
		if !hasRecord || recorded && known.Sum == (worktree.Sum{}) {
			f.unchecked[key] = true
			return nil
		}
		if !recorded {
			// Hidden files are what editors and file managers leave behind.
			if _, name := pathset.Split(path); !strings.HasPrefix(name, ".") {
				f.altered = append(f.altered, path)
			}
			return nil
		}
		if !known.Unchanged(stamp) {
			found, err := tree.Identify(path, worktree.File{})
			if err != nil || !found.Exists() {
				return err
			}
			if found.Sum != known.Sum {
				f.altered = append(f.altered, path)
				return nil
			}
			known.Stamp, f.dirty = found.Stamp, true
		}
		f.intact[key] = located{known, path}
		return nil
	})
	slices.Sort(f.altered)
	return f, err
}

// beginChange deletes the record, so that after a kill no file seems to have been edited.
func (f *folder) beginChange() error {
	if !f.hasRecord {
		return nil
	}
	f.hasRecord, f.dirty = false, true
	return f.tree.Remove(recordFile)
}

// write replaces a file with a read-only one.
func (f *folder) write(path string, data []byte) error {
	if err := f.beginChange(); err != nil {
		return err
	}
	if err := f.tree.Remove(draftFile); err != nil {
		return err
	}
	if err := f.tree.CreateReadOnly(draftFile, data); err != nil {
		return err
	}
	if err := f.tree.Overwrite(draftFile, path); err != nil {
		return err
	}
	f.trust(path, worktree.File{Content: worktree.Describe(data, worktree.Regular), Stamp: f.tree.StampOf(path)})
	return nil
}

func (f *folder) trust(path string, file worktree.File) {
	key := pathrule.Fold(path)
	delete(f.unchecked, key)
	f.intact[key] = located{file, path}
}

func (f *folder) remove(path string) error {
	if err := f.beginChange(); err != nil {
		return err
	}
	delete(f.intact, pathrule.Fold(path))
	delete(f.unchecked, pathrule.Fold(path))
	if mode, _ := f.tree.ModeAt(path); !mode.IsFile() {
		return nil
	}
	defer f.tree.RemoveEmptyParents(path)
	return f.tree.Remove(path)
}

// The record is, for each file, its key, a NUL, its sum and four numbers for its stamp.
// Those are zero for an unchecked file. A checksum ends the record.
const (
	stampSize  = 4 * 8
	recordSize = len(worktree.Sum{}) + stampSize
)

func (f *folder) save() error {
	if !f.dirty {
		return nil
	}
	var out []byte
	for key, file := range f.intact {
		out = append(append(append(out, key...), 0), file.Sum[:]...)
		for _, field := range [...]int64{file.Stamp.Size, file.Stamp.Modified, file.Stamp.Changed, int64(file.Stamp.Inode)} {
			out = binary.LittleEndian.AppendUint64(out, uint64(field))
		}
	}
	for key := range f.unchecked {
		out = append(append(out, key...), make([]byte, 1+recordSize)...)
	}
	if err := f.tree.Remove(recordFile); err != nil {
		return err
	}
	return f.tree.Create(recordFile, worktree.Regular, binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out)))
}

func readRecord(tree *worktree.Tree) (map[string]worktree.File, bool) {
	_, data, err := tree.Read(recordFile, maxManifestBytes)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, false
	}
	written := map[string]worktree.File{}
	for rest := data[:end]; len(rest) > 0; {
		key, fields, _ := bytes.Cut(rest, []byte{0})
		if len(fields) < recordSize {
			return nil, false
		}
		var file worktree.File
		stamp := fields[copy(file.Sum[:], fields):]
		number := func(i int) int64 { return int64(binary.LittleEndian.Uint64(stamp[8*i:])) }
		file.Stamp = worktree.Stamp{Size: number(0), Modified: number(1), Changed: number(2), Inode: uint64(number(3))}
		written[string(key)], rest = file, fields[recordSize:]
	}
	return written, true
}
