package worktree

// Writers says whether programs have a file open for writing.
type Writers int

// The system cannot tell on macOS, on NFS, or for another user's file.
const (
	NoWriters Writers = iota
	SomeWriters
	UnknownWriters
)

// Writers asks the system about a file. If one that is open were replaced, what its writer writes next would go to the old file.
func (t *Tree) Writers(file string) Writers {
	if t.NoLeases {
		return UnknownWriters
	}
	return t.writers(file)
}

// BeingWritten reports whether a program is known to have a file open for writing.
func (t *Tree) BeingWritten(file string) bool { return t.Writers(file) == SomeWriters }
