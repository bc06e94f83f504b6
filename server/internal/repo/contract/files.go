package contract

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

const (
	// maxSettingsBytes replaces the inline limit for .gitattributes and .gitignore, which cannot go to LFS.
	maxSettingsBytes  = 16 << 20
	maxAttributesLine = 2047
	textOnlyFix       = "Keep it in a files repository, and link to it."
)

// InlineLimit is how large a file may be outside LFS. wasText says that it is stored there already.
func (c Contract) InlineLimit(filePath string, wasText bool) int64 {
	switch {
	case pathrule.IsGitSettings(filePath):
		return maxSettingsBytes
	case wasText && !c.TextOnly:
		return lfs.MaxTextSize
	}
	return c.MaxInlineBytes
}

// NeedsLFS reports whether a new file's content must be moved to LFS. It is
// always false in a knowledge repository, which has no LFS.
func (c Contract) NeedsLFS(filePath string, content []byte) bool {
	return !c.TextOnly && !pathrule.IsGitSettings(filePath) && (int64(len(content)) > c.MaxInlineBytes || lfs.IsBinary(content))
}

// StaysText reports whether text of some size that replaces a file is kept out of LFS, whatever NeedsLFS says.
// Past lfs.MaxTextSize it is then refused, unless the file was empty and so has nothing to merge.
func StaysText(objects *gitstore.Reader, before gitstore.File, size int64) (bool, error) {
	if before.Mode != gitstore.Regular && before.Mode != gitstore.Executable {
		return false, nil
	}
	pointer, _ := lfs.Parse(before.Content)
	info := gitstore.BlobInfo{Size: int64(len(before.Content)), Pointer: pointer}
	if !before.ID.IsZero() {
		var err error
		if info, err = objects.Stat(before.ID); err != nil {
			return false, err
		}
	}
	return !info.InLFS() && (info.Size > 0 || size <= lfs.MaxTextSize), nil
}

// TextTooLarge is the violation of a text file that would pass lfs.MaxTextSize.
func TextTooLarge(filePath string, bytes int64) models.Violation {
	message, fix := lfs.TextTooLarge(filePath, bytes)
	return models.Violation{Rule: "max_inline_bytes", Path: filePath, Message: message, Fix: fix}
}

// CheckObject returns the violation of an LFS object of that size, if any.
func (c Contract) CheckObject(filePath string, bytes int64) []models.Violation {
	switch {
	case c.TextOnly:
		return []models.Violation{{Rule: "text_only", Path: filePath, Fix: textOnlyFix,
			Message: fmt.Sprintf("%q is binary or over %s, and a knowledge repository holds only text pages", filePath, size(c.MaxInlineBytes))}}
	case bytes > c.MaxFileBytes:
		return []models.Violation{c.fileTooLarge(filePath)}
	}
	return nil
}

func (c Contract) fileTooLarge(filePath string) models.Violation {
	return models.Violation{Rule: "max_file_bytes", Path: filePath, Fix: "Split or compress it.",
		Message: fmt.Sprintf("%q is over the limit of %s for one file", filePath, size(c.MaxFileBytes))}
}

func (in *inspection) checkFile(change Change) error {
	switch mode := change.After.Mode; {
	case mode == gitstore.Symlink && !pathrule.IsGitSettings(change.Path):
		return in.checkLink(change)
	case mode != gitstore.Regular && mode != gitstore.Executable:
		in.violate("mode", change.Path, "Make it an ordinary file.", "%q has the mode %o", change.Path, uint32(mode))
		return nil
	case change.Blob.InLFS() && pathrule.IsGitSettings(change.Path):
		in.violateSettings(change.Path)
		return nil
	}
	shrinks, err := in.shrinks(change)
	if err != nil {
		return err
	}
	found := len(in.Violations)
	if !change.Blob.InLFS() {
		err = in.checkInline(change, shrinks)
	} else if !shrinks {
		in.Violations = append(in.Violations, in.Contract.CheckObject(change.Path, change.Blob.Pointer.Size)...)
	}
	if err != nil || len(in.Violations) > found {
		return err
	}
	return in.checkAgreement(change.Path, change.Blob)
}

// shrinks reports whether a file is no larger than it was, here or before a move.
func (in *inspection) shrinks(change Change) (bool, error) {
	if !change.Before.Exists() {
		return in.removed[change.After.ID], nil
	}
	before, err := in.Objects.Stat(change.Before.ID)
	return before.InLFS() == change.Blob.InLFS() && change.Blob.RealSize() <= before.RealSize(), err
}

func (in *inspection) checkLink(change Change) error {
	target, err := in.Objects.Blob(change.After.ID)
	if err != nil {
		return err
	}
	if err := pathrule.CheckLink(change.Path, string(target)); err != nil {
		in.violate("link", change.Path, "Point it at a path inside the repository, or copy the file.", "%q %v", change.Path, err)
	}
	return nil
}

func (in *inspection) checkInline(change Change, shrinks bool) error {
	if change.Blob.Size > in.Contract.InlineLimit(change.Path, false) && !shrinks {
		if fits, err := in.checkGrowth(change); !fits || err != nil {
			return err
		}
	}
	if change.Blob.Size > in.Contract.MaxFileBytes && !shrinks && !in.Rollback && !pathrule.IsGitSettings(change.Path) {
		in.Violations = append(in.Violations, in.Contract.fileTooLarge(change.Path))
		return nil
	}
	content, err := in.Objects.Blob(change.After.ID)
	switch {
	case err != nil:
		return err
	case lfs.IsBinary(content) && pathrule.IsGitSettings(change.Path):
		in.violateSettings(change.Path)
	case lfs.IsBinary(content):
		in.violateInline("binary", change.Path, "%q is binary, and only text can be stored outside LFS", change.Path)
	case path.Base(change.Path) == AttributesFile && slices.ContainsFunc(bytes.Split(content, []byte("\n")), func(line []byte) bool { return len(line) > maxAttributesLine }):
		in.violate("attributes", change.Path, "Shorten it, or the path that it names.", "%q has a line of over %d bytes, which Git refuses", change.Path, maxAttributesLine)
	case lfs.Resembles(content):
		in.violate("pointer", change.Path, "Put the real file there, or restore the pointer exactly as it was.",
			"%q is a damaged LFS pointer: it has extra text, conflict markers or other line ends", change.Path)
	}
	return nil
}

// checkGrowth is for an inline file that is larger than a new one may be.
func (in *inspection) checkGrowth(change Change) (fits bool, err error) {
	wasText, err := StaysText(in.Objects, gitstore.File{Entry: change.Before}, change.Blob.Size)
	wasText = wasText || in.Rollback || lfs.MayBeRenamed(in.largestRemoved, change.Blob.Size)
	switch limit := in.Contract.InlineLimit(change.Path, wasText); {
	case err != nil, change.Blob.Size <= limit:
		return true, err
	case wasText && limit == lfs.MaxTextSize:
		in.Violations = append(in.Violations, TextTooLarge(change.Path, change.Blob.Size))
	default:
		in.violateInline("max_inline_bytes", change.Path, "%q has %s, and the limit outside LFS is %s", change.Path, size(change.Blob.Size), size(limit))
	}
	return false, nil
}

// violateSettings is for a file whose rules would not apply in a clone. Clients send such a file to LFS, like any other with a NUL.
func (in *inspection) violateSettings(filePath string) {
	in.violate("binary", filePath, "Save it as UTF-8. Windows PowerShell's > and >> write UTF-16.", "%q is UTF-16, binary or in LFS, so Git could not read its rules", filePath)
}

// violateInline reports a file that may not be stored inline. The fix depends on whether it could be in LFS.
func (in *inspection) violateInline(rule, filePath, format string, args ...any) {
	violation := models.Violation{Rule: rule, Path: filePath, Message: fmt.Sprintf(format, args...)}
	switch {
	case pathrule.IsGitSettings(filePath):
		violation.Fix = "Save it as UTF-8 text, and keep it short."
	case in.Contract.TextOnly:
		violation.Fix = "A knowledge repository holds only text pages. " + textOnlyFix
	default:
		violation.Fix = "Submit the whole file as a put, which Bothy moves to LFS."
		violation.Remedy = RemedyStoreInLFS
	}
	in.Violations = append(in.Violations, violation)
}

// checkAgreement checks that a file is a pointer exactly if its attributes send it to LFS.
// Otherwise stock Git would see the file as modified right after checking it out.
func (in *inspection) checkAgreement(filePath string, blob gitstore.BlobInfo) error {
	wanted, err := in.attributes.InLFS(filePath)
	switch {
	case err != nil || blob.Size == 0 || wanted == blob.InLFS():
		return err
	case wanted:
		in.violateInline("attributes", filePath, "%q is stored raw, but .gitattributes sends it to LFS", filePath)
	default:
		in.Violations = append(in.Violations, models.Violation{
			Rule: "attributes", Path: filePath, Message: fmt.Sprintf("%q is an LFS pointer, but .gitattributes does not send it to LFS", filePath),
			Remedy: RemedyTrackInLFS, Fix: "Remove the line of .gitattributes that exempts it.",
		})
	}
	return nil
}

// checkChangedAttributes looks at the unchanged files whose attributes may have changed.
func (in *inspection) checkChangedAttributes() error {
	var checked map[string]bool
	recheck := func(filePath string, entry gitstore.Entry) error {
		if checked[filePath] || !entry.IsFile() || entry.Mode == gitstore.Symlink || entry.Mode == gitstore.Submodule {
			return nil
		}
		checked[filePath] = true
		blob, err := in.Objects.Stat(entry.ID)
		if err != nil {
			return err
		}
		return in.checkAgreement(filePath, blob)
	}
	for i, change := range in.Changes {
		if path.Base(change.Path) != AttributesFile {
			continue
		}
		if checked == nil {
			checked = map[string]bool{}
			for _, other := range in.Changes {
				checked[other.Path] = true
			}
		}
		if err := in.checkAttributesFile(&in.Changes[i], recheck); err != nil {
			return err
		}
	}
	return nil
}

func (in *inspection) checkAttributesFile(change *Change, recheck func(string, gitstore.Entry) error) error {
	folder := FolderOf(change.Path)
	before, err := AttributesOf(in.Objects, in.Cache, in.before).rules(folder)
	if err != nil {
		return err
	}
	after, err := in.attributes.rules(folder)
	if err != nil {
		return err
	}
	if len(after.patterns) > maxPatterns {
		in.violate("attributes", change.Path, "Use wildcards.", "%q has more than %d filter patterns", change.Path, maxPatterns)
		return nil
	}
	if folder != "" || !bytes.Equal(before.users, after.users) {
		return in.Objects.Files(in.after, folder, "", func(path string, entry gitstore.Entry) error {
			in.Rechecked++
			return recheck(path, entry)
		})
	}
	change.ManagedOnly = true
	for _, managed := range []map[string]bool{before.managed, after.managed} {
		for filePath := range managed {
			if before.managed[filePath] == after.managed[filePath] {
				continue
			}
			entry, err := in.Objects.Lookup(in.after, filePath)
			if err == nil {
				err = recheck(filePath, entry)
			}
			if err != nil {
				return err
			}
			// The service adds a line only for a file that is there.
			change.ManagedOnly = change.ManagedOnly && (before.managed[filePath] || entry.IsFile())
		}
	}
	return nil
}
