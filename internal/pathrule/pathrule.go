// Package pathrule says which paths a repository may hold. The server refuses
// the rest, and the CLI refuses to write them whatever a server sends.
package pathrule

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	// StateDir holds a checkout's own state.
	StateDir = ".bothy"
	// ParsedDir holds the text of a checkout's documents.
	ParsedDir = "_parsed"

	// MaxNameBytes is what common filesystems allow.
	MaxNameBytes = 255
	// MaxPathBytes leaves room for a checkout's own folder under Linux's 4,096.
	MaxPathBytes = 1024
	// MaxDepth counts the names in a path.
	MaxDepth = 64
)

// Check returns why a slash-separated path may not be stored, or nil. The error
// is worded to follow the path, as in "is not valid UTF-8".
func Check(filePath string) error {
	switch {
	case len(filePath) > MaxPathBytes:
		return fmt.Errorf("is longer than %d bytes", MaxPathBytes)
	case strings.Count(filePath, "/") >= MaxDepth:
		return fmt.Errorf("is more than %d levels deep", MaxDepth)
	case !utf8.ValidString(filePath):
		return errors.New("is not valid UTF-8")
	case strings.HasPrefix(filePath, "/"):
		return errors.New("starts with a slash, but paths are relative to the repository")
	}
	if strings.Contains("/"+filePath, "/.gitattributes/") {
		return errors.New(`has a folder called ".gitattributes"`)
	}
	top := true
	for name := range strings.SplitSeq(filePath, "/") {
		if err := checkName(name, top); err != nil {
			return err
		}
		top = false
	}
	return nil
}

func checkName(name string, top bool) error {
	switch {
	case name == "":
		return errors.New("has an empty name")
	case name == "." || name == "..":
		return fmt.Errorf("contains %q", name)
	case len(name) > MaxNameBytes:
		return fmt.Errorf("has a name longer than %d bytes", MaxNameBytes)
	case strings.ContainsFunc(name, isControl):
		return errors.New("contains a control character")
	case strings.Contains(name, `\`):
		return errors.New("contains a backslash, but folders are separated by /")
	}
	switch plain := asOpened(name); {
	case plain == ".git", plain == "git~1", plain == StateDir, plain == "bothy~1", top && plain == ParsedDir:
		return fmt.Errorf("uses the reserved name %q", name)
	case plain == ".gitmodules", strings.HasPrefix(plain, "gitmod~"), isShortName(plain, "gi7eba"):
		return errors.New("describes submodules, which are not supported")
	case plain == ".gitattributes" && name != plain, strings.HasPrefix(plain, "gitatt~"), isShortName(plain, "gi7d29"):
		return fmt.Errorf("has the name %q, which some systems take for .gitattributes", name)
	case plain == ".lfsconfig":
		return errors.New("would send other people's large files to another server")
	}
	return nil
}

// isShortName reports whether name could be the 8.3 short name that NTFS derives from a given hash prefix.
func isShortName(name, hash string) bool {
	start, number, cut := strings.Cut(name, "~")
	return cut && len(name) == 8 && strings.HasPrefix(hash, start) && number != "" && strings.Trim(number, "0123456789") == ""
}

// isControl reports control characters, and also the direction overrides that make a terminal show a name backwards.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r == '\u202d' || r == '\u202e'
}

// asOpened returns the name that APFS, HFS+ or NTFS would really open: without a stream
// suffix, invisible characters, or trailing dots and spaces, and case-folded.
func asOpened(name string) string {
	name, _, _ = strings.Cut(name, ":")
	return strings.TrimRight(Fold(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)), ". ")
}

// Fold returns a key that is equal for names that differ only in letter case or
// Unicode normal form, which many filesystems take for one file.
func Fold(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return norm.NFC.String(cases.Fold().String(norm.NFD.String(name)))
		}
	}
	return strings.ToLower(name)
}

// AsSeen returns a key that is equal for names that look the same: those that differ only in Unicode
// normal form or in the kind of a space. macOS puts a narrow space in each screenshot's name, which nobody can type.
func AsSeen(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, norm.NFC.String(name))
}

// Confusable returns a key that is equal for names that a filesystem or a person could take for each other.
func Confusable(name string) string { return Fold(AsSeen(name)) }

// CheckLink returns why a symbolic link may not be stored, or nil. A target may have ".." only at its
// start: a name before it could be a link too, and then ".." could lead anywhere.
func CheckLink(linkPath, target string) error {
	if target == "" || path.IsAbs(target) {
		return errors.New("is a link that leaves the repository")
	}
	if len(target) >= MaxPathBytes {
		return fmt.Errorf("is a link whose target has %d bytes or more", MaxPathBytes)
	}
	descended := false
	for name := range strings.SplitSeq(target, "/") {
		if name == ".." && descended {
			return errors.New(`is a link with ".." after a name in its target`)
		}
		descended = descended || name != ".." && name != "." && name != ""
	}
	resolved := path.Join(path.Dir(linkPath), target)
	if resolved == ".." || strings.HasPrefix(resolved, "../") {
		return errors.New("is a link that leaves the repository")
	}
	if resolved == "." {
		return errors.New("is a link to the repository's top folder")
	}
	if err := Check(resolved); err != nil {
		return fmt.Errorf("is a link whose target %w", err)
	}
	return nil
}

// Within reports whether filePath is folder or lies below it. "" is the top folder.
func Within(filePath, folder string) bool {
	rest, ok := strings.CutPrefix(filePath, folder)
	return ok && (folder == "" || rest == "" || rest[0] == '/')
}

// Clean accepts the ways that people name a file or folder to read: "notes/", "/notes", "./notes" and ".".
func Clean(typed string) string {
	typed = strings.Trim(strings.TrimPrefix(typed, "./"), "/")
	if typed == "." {
		return ""
	}
	return typed
}

// TextPath is where a checkout keeps the text of a document. A name that would be too long is cut, and told from others by a hash.
func TextPath(document string) string {
	const extension = ".txt"
	dir, name := path.Split(document)
	if len(name)+len(extension) > MaxNameBytes {
		sum := sha256.Sum256([]byte(name))
		hash := fmt.Sprintf("~%x", sum[:8])
		name = strings.ToValidUTF8(name[:MaxNameBytes-len(hash)-len(extension)], "") + hash
	}
	return ParsedDir + "/" + dir + name + extension
}

// IsGitSettings reports whether Git itself must read the file, so that it cannot be in LFS.
func IsGitSettings(filePath string) bool {
	name := path.Base(filePath)
	return name == ".gitattributes" || name == ".gitignore"
}
