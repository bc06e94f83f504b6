package scan

import (
	"bytes"
	"crypto/sha256"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/snapshot"
)

const sqliteHeader = "SQLite format 3\x00"

// WithoutUnfinished leaves out the files that a program is still in the middle of.
// It is for submits that nobody asked for at that moment.
func (s *Scanner) WithoutUnfinished(work Work) (Work, error) {
	var unfinished []feedback.LeftOut
	for _, entry := range work.Edits {
		if !entry.Disk.Exists() || entry.Disk.Mode == worktree.Symlink {
			continue
		}
		if reason := s.whyUnfinished(entry); reason != "" {
			unfinished = append(unfinished, feedback.LeftOut{Path: entry.Path, Reason: reason})
		}
	}
	return s.LeaveOut(work, unfinished)
}

func (s *Scanner) whyUnfinished(e *state.Entry) string {
	if s.isLiveDatabase(e) {
		return feedback.Database
	}
	switch writers := s.tree.Writers(e.Path); {
	case writers == worktree.SomeWriters && !s.onlyGainedLines(e):
		return feedback.Open
	case writers == worktree.UnknownWriters && e.Disk.Size == 0:
		return feedback.Empty
	}
	return ""
}

// onlyGainedLines is true of a log, which is complete after each line however long it stays open.
func (s *Scanner) onlyGainedLines(e *state.Entry) bool {
	if e.Disk.Size <= e.Base.Size {
		return false
	}
	_, text, err := s.tree.Read(e.Path, snapshot.MaxFileSize)
	if err != nil || int64(len(text)) <= e.Base.Size || lfs.IsBinary(text) || !bytes.HasSuffix(text, []byte("\n")) {
		return false
	}
	return !e.Base.Exists() || sha256.Sum256(text[:e.Base.Size]) == e.Base.Sum
}

// isLiveDatabase reports whether a file is one of SQLite's side files, or a database that is incomplete without one.
func (s *Scanner) isLiveDatabase(e *state.Entry) bool {
	for _, suffix := range [...]string{"-wal", "-shm", "-journal"} {
		if database, ok := strings.CutSuffix(e.Path, suffix); ok && s.tree.Exists(database) {
			start := s.start(database)
			return start == sqliteHeader || start == ""
		}
	}
	// Some modes keep a side file after use, empty or with its header zeroed.
	inUse := func(side string) bool { return strings.Trim(s.start(e.Path+side), "\x00") != "" }
	return s.start(e.Path) == sqliteHeader && (inUse("-wal") || inUse("-journal"))
}

func (s *Scanner) start(path string) string { return string(s.tree.Start(path, len(sqliteHeader))) }
