package worktree

import (
	"os"

	"golang.org/x/sys/unix"
)

// Permissions are a file's permission bits. They belong to the checkout's user: a repository records only whether a file is executable.
type Permissions uint32

// as returns the permissions with their executable bits changed to suit a mode, if they do not already.
func (p Permissions) as(mode Mode) Permissions {
	switch executable := p&unix.S_IXUSR != 0; {
	case executable == (mode == Executable):
		return p
	case executable:
		return p &^ 0o111
	}
	return p | p&0o444>>2
}

// statFile reports false unless the path has an ordinary file.
func (t *Tree) statFile(file string) (info unix.Stat_t, ok bool) {
	err := t.inParent(file, false, func(parent Folder, name string) error { return parent.stat(name, &info) })
	return info, err == nil && info.Mode&unix.S_IFMT == unix.S_IFREG
}

func permissionsOf(info *unix.Stat_t) Permissions { return Permissions(info.Mode & 0o777) }

// PermissionsOf returns zero unless the path has an ordinary file.
func (t *Tree) PermissionsOf(file string) Permissions {
	if info, ok := t.statFile(file); ok {
		return permissionsOf(&info)
	}
	return 0
}

// SetMode sets or clears a file's executable bits.
func (t *Tree) SetMode(file string, mode Mode) error {
	return t.withFile(file, func(opened *os.File) error {
		info, err := opened.Stat()
		if err != nil {
			return err
		}
		return opened.Chmod(os.FileMode(Permissions(info.Mode().Perm()).as(mode)))
	})
}

// SetPermissions changes a file's permissions, but not whether it is executable. It leaves a link alone.
func (t *Tree) SetPermissions(file string, permissions Permissions) error {
	info, ok := t.statFile(file)
	wanted := permissions.as(modeOf(&info))
	if !ok || wanted == permissionsOf(&info) {
		return nil
	}
	return t.withFile(file, func(opened *os.File) error { return opened.Chmod(os.FileMode(wanted)) })
}

// Inherit gives a new file the permissions of the one that it stands in for, and its owner and group as far as the system allows.
func (t *Tree) Inherit(file, from string) error {
	old, wasFile := t.statFile(from)
	info, isFile := t.statFile(file)
	if !wasFile || !isFile {
		return nil
	}
	if old.Uid != info.Uid || old.Gid != info.Gid {
		// Only root may give a file away, but its owner may choose among their own groups.
		_ = t.withFile(file, func(opened *os.File) error {
			if opened.Chown(int(old.Uid), int(old.Gid)) == nil {
				return nil
			}
			return opened.Chown(-1, int(old.Gid))
		})
	}
	if permissionsOf(&old) == permissionsOf(&info) {
		return nil
	}
	return t.SetPermissions(file, permissionsOf(&old))
}

func (t *Tree) withFile(file string, do func(*os.File) error) error {
	opened, err := t.OpenFile(file, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer opened.Close()
	return do(opened)
}
