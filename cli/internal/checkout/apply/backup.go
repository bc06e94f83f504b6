package apply

import (
	"fmt"
	"time"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

const backupsDir = pathrule.StateDir + "/backups"

// saveFunc moves file, which holds the user's version of path, to a safe place.
type saveFunc func(path, file string) error

// newBackup returns a saveFunc that uses a new backup folder, named for the current time.
func (a *Applier) newBackup() saveFunc {
	a.effects.BackupFolder = a.unusedName(backupsDir + "/" + time.Now().UTC().Format("20060102-150405"))
	return func(path, file string) error {
		return a.saveAs(&a.effects.Backups, path, file, a.effects.BackupFolder+"/"+path)
	}
}

// saveAs moves file to wanted, or to a numbered name if that is taken, and adds it to list.
func (a *Applier) saveAs(list *[]Saved, path, file, wanted string) error {
	place := a.unusedName(wanted)
	if err := a.tree.Move(file, place); err != nil {
		return err
	}
	*list = append(*list, Saved{Path: path, As: place})
	return nil
}

// unusedName adds a number to a name that is taken, and to any folder above it whose name is taken by a file.
func (a *Applier) unusedName(wanted string) string {
	return a.numbered(wanted, func(mode worktree.Mode) bool { return mode != worktree.Absent })
}

func (a *Applier) numbered(wanted string, taken func(worktree.Mode) bool) string {
	if dir, name := pathset.Split(wanted); dir != "" {
		wanted = a.numbered(dir, worktree.Mode.IsFile) + "/" + name
	}
	stem, extension := pathset.SplitExtension(wanted)
	for n := 2; ; n++ {
		if mode, _ := a.tree.ModeAt(wanted); !taken(mode) {
			return wanted
		}
		wanted = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// BackUp moves a file that is no working file to the command's backup folder.
func (a *Applier) BackUp(path string) error {
	if a.effects.BackupFolder == "" {
		return a.newBackup()(path, path)
	}
	return a.saveAs(&a.effects.Backups, path, path, a.effects.BackupFolder+"/"+path)
}
