package worktree

import (
	"crypto/sha256"
	"encoding/hex"

	"golang.org/x/sys/unix"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/snapshot"
)

// Mode is the kind of thing at a path. Its values are stored.
type Mode uint8

// A repository holds only Regular, Executable and Symlink.
const (
	Absent Mode = iota
	Regular
	Executable
	Symlink
	// Obstacle is a folder, or a special file such as a socket.
	Obstacle
)

// IsFile reports whether the mode is that of a file or a link, which a repository can hold.
func (m Mode) IsFile() bool { return m != Absent && m != Obstacle }

// APIName returns the name of a file's mode in the API and in snapshots.
func (m Mode) APIName() string {
	switch m {
	case Executable:
		return snapshot.ModeExecutable
	case Symlink:
		return snapshot.ModeSymlink
	}
	return snapshot.ModeFile
}

// ModeNamed is the inverse of APIName.
func ModeNamed(name string) Mode {
	switch name {
	case snapshot.ModeExecutable:
		return Executable
	case snapshot.ModeSymlink:
		return Symlink
	}
	return Regular
}

// Sum is a SHA-256.
type Sum [sha256.Size]byte

func (s Sum) String() string { return hex.EncodeToString(s[:]) }

// MarshalText encodes the sum as hex.
func (s Sum) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

// UnmarshalText decodes hex.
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

// Same reports whether both have the same content and mode, or neither is a file. A pointer is the same as its content.
func (c Content) Same(other Content) bool {
	return c.Sum == other.Sum && (c.Mode == other.Mode || !c.Exists() && !other.Exists())
}

// SameBytes is Same, apart from the executable bit.
func (c Content) SameBytes(other Content) bool {
	return c.Sum == other.Sum && (c.Mode == Symlink) == (other.Mode == Symlink)
}

// LFS returns the pointer to the content.
func (c Content) LFS() lfs.Pointer { return lfs.Pointer{OID: c.Sum.String(), Size: c.Size} }

// Stamp is the part of a file's metadata that changes whenever the file does. The zero value matches no file.
type Stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

// File is the content that was found at a path, with the stamp that shows whether it has changed since.
type File struct {
	Content
	Stamp Stamp
}

// stamp returns the zero Stamp for a file that is as recent as the clock. Such a file
// could be written again within the same clock tick, which would leave its times unchanged.
func (t *Tree) stamp(info *unix.Stat_t) Stamp {
	if info.Mtim.Nano() >= t.clock {
		return Stamp{}
	}
	return Stamp{Size: info.Size, Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano(), Inode: info.Ino}
}

// Unchanged reports whether the file is known to be unchanged, given its stamp now.
func (f File) Unchanged(stamp Stamp) bool { return stamp == f.Stamp && stamp != Stamp{} }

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
