package command

// insteadOf says what to do in place of a command that people know from Git or the shell, or is "" for any other word.
func insteadOf(habit string) string {
	switch habit {
	case "commit", "push", "ci", "save":
		return `To send your changes, run: bothy submit -m "MESSAGE"`
	case "add", "stage":
		return `Nothing needs adding first. To send all changes, new files too, run: bothy submit -m "MESSAGE"`
	case "pull", "fetch", "update", "merge", "rebase":
		return "To bring in what others have submitted, run: bothy sync"
	case "clone":
		return "To copy a repository into a folder, run: bothy checkout PROJECT [DIR]"
	case "init":
		return "To start from this folder, run: bothy project create NAME && bothy checkout NAME ."
	case "grep", "rg", "ack":
		return `To find text, also in documents, run: bothy search "PHRASE" [PATH...]`
	case "find", "locate":
		return "To find files by name, run: bothy search --names NAME"
	case "mv", "rename":
		return "In a checkout, move the file as usual and run bothy submit. Without one, run: bothy move PATH NEW_PATH"
	case "rm", "remove", "delete", "rmdir":
		return `Delete the file in a checkout, and run: bothy submit -m "MESSAGE"`
	case "mkdir":
		return "A folder exists once it has a file. Add one in a checkout and run bothy submit, or run: bothy put FOLDER/NAME FILE"
	case "cp", "upload", "write", "touch", "tee":
		return "To store a file without a checkout, run: bothy put PATH [FILE]"
	case "download", "lfs":
		return "To fetch a large file in a checkout, run: bothy get PATH. Without one, run: bothy cat PATH > FILE"
	case "read", "head", "tail", "less", "more":
		return "To print a file, run: bothy cat PATH"
	case "sed":
		return "To replace some text, run: bothy edit PATH --old TEXT --new TEXT"
	case "list", "dir", "tree", "ls-files":
		return "To list files, run: bothy ls [PATH], with -r for every file below"
	case "reset", "clean", "stash":
		return "To give up unsent changes, keeping a backup, run: bothy discard PATH. To take back a version, run: bothy revert VERSION"
	case "history", "reflog":
		return "To see who changed what, run: bothy log"
	case "annotate":
		return "To see who wrote each line, run: bothy blame PATH"
	case "branch", "switch":
		return "Bothy has no branches. To name a version, run: bothy tag NAME"
	case "remote", "config":
		return "To see the server and who you are, run: bothy whoami"
	}
	return ""
}
