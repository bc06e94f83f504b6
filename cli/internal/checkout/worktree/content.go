package worktree

import (
	"crypto/sha256"
	"encoding/hex"

	"golang.org/x/sys/unix"

	"bothy.example/bothy/internal/lfs"
)

// Mode is the kind of thing at a path. Its values are stored.
type Mode uint8

// A repository holds only the middle three.
const (
	Absent Mode = iota
	Regular
	Executable
	Symlink
	// Obstacle is a folder, or a special file such as a socket.
	Obstacle
)

// IsFile reports whether a repository could hold it.
func (m Mode) IsFile() bool { return m != Absent && m != Obstacle }

// Sum is a SHA-256.
type Sum [sha256.Size]byte

func (s Sum) String() string { return hex.EncodeToString(s[:]) }

// MarshalText gives hex.
func (s Sum) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

// UnmarshalText reads hex.
func (s *Sum) UnmarshalText(text []byte) error {
	decoded, err := hex.AppendDecode(nil, text)
	copy(s[:], decoded)
	return err
}

// Content identifies a file by its real bytes, so a pointer and the file that
// it stands for have the same Sum and Size. The zero value is no file.
type Content struct {
	Sum     Sum   `json:"sum,omitzero"`
	Size    int64 `json:"size,omitzero"`
	Mode    Mode  `json:"mode,omitzero"`
	Pointer bool  `json:"pointer,omitzero"`
}

// Describe identifies data, which may be a pointer.
func Describe(data []byte, mode Mode) Content {
	if len(data) <= lfs.MaxPointerSize && mode != Symlink {
		if pointer, ok := lfs.Parse(data); ok {
			content := Content{Size: pointer.Size, Mode: mode, Pointer: true}
			_ = content.Sum.UnmarshalText([]byte(pointer.OID)) // Parse has checked it.
			return content
		}
	}
	return Content{Sum: sha256.Sum256(data), Size: int64(len(data)), Mode: mode}
}

// Exists reports whether it is a file or a link.
func (c Content) Exists() bool { return c.Mode.IsFile() }

// Same reports whether both are the same file, fetched or not, or neither is a file.
func (c Content) Same(other Content) bool {
	return c.Sum == other.Sum && (c.Mode == other.Mode || !c.Exists() && !other.Exists())
}

// SameBytes is Same, apart from the executable bit.
func (c Content) SameBytes(other Content) bool {
	return c.Sum == other.Sum && (c.Mode == Symlink) == (other.Mode == Symlink)
}

// LFS returns the pointer to the content.
func (c Content) LFS() lfs.Pointer { return lfs.Pointer{OID: c.Sum.String(), Size: c.Size} }

// Stamp changes whenever a file does. The zero value matches no file.
type Stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

// File is what was at a path, and the stamp by which to tell that it still is.
type File struct {
	Content
	Stamp Stamp
}

// stamp gives none for a file as recent as the clock, which could be written again within the same tick.
func (t *Tree) stamp(info *unix.Stat_t) Stamp {
	if info.Mtim.Nano() >= t.clock {
		return Stamp{}
	}
	return Stamp{Size: info.Size, Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano(), Inode: info.Ino}
}

// Has reports whether the file is known to be unchanged, given its stamp now.
func (f File) Has(stamp Stamp) bool { return stamp == f.Stamp && stamp != Stamp{} }

func modeOf(info *unix.Stat_t) Mode {
	switch kind := info.Mode & unix.S_IFMT; {
	case kind == unix.S_IFLNK:
		return Symlink
	case kind != unix.S_IFREG:
		return Obstacle
	case info.Mode&unix.S_IXUSR != 0:
		return Executable
	}
	return Regular
}
