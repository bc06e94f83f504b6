package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// ErasuresPerPurge is how often the stores are cleared after a purge. The second time
// finds what work that was under way, on any replica, has stored since the first.
const ErasuresPerPurge = 2

// Purge is what a purge remembers in order to recognise content that comes back. Its JSON is a
// stored format. It holds no name, and nothing that was computed from a purged text. Each list is sorted.
type Purge struct {
	Files []PurgedFile `json:"files,omitempty"`
	// Paths has the PathHash of each path whose file was removed or changed.
	Paths []string `json:"paths,omitempty"`
	// Commits has the CommitHash of each commit that wrote such a file.
	Commits []string `json:"commits,omitempty"`
}

// PurgedFile identifies the content of a purged file.
type PurgedFile struct {
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
}

// PurgeAt is a purge and the version that records it.
type PurgeAt struct {
	Version int64
	Time    time.Time
	Purge
}

// Purges is a repository's purges, oldest first.
type Purges []PurgeAt

// PathHash is short on purpose, so that very many names share each value.
func PathHash(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:3])
}

// CommitHash covers what a rebase keeps of a commit, apart from its content. The message is empty if a purge changed it.
func CommitHash(author gitstore.Signature, message string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d\x00%s", author.Email, author.When.Unix(), strings.TrimSpace(message)))
	return hex.EncodeToString(sum[:8])
}

func has(sorted []string, value string) bool {
	_, found := slices.BinarySearch(sorted, value)
	return found
}

// OfContent returns the purge that removed a file with this SHA-256.
func (all Purges) OfContent(sha256 string) (PurgeAt, bool) {
	return all.find(func(p PurgeAt) bool {
		_, found := slices.BinarySearchFunc(p.Files, sha256, func(file PurgedFile, wanted string) int { return strings.Compare(file.SHA256, wanted) })
		return found
	})
}

// OfBlob is OfContent for a stored file.
func (all Purges) OfBlob(objects *gitstore.Reader, id gitstore.ID, info gitstore.BlobInfo) (_ PurgeAt, found bool, _ error) {
	if !info.InLFS() && slices.ContainsFunc(all, func(p PurgeAt) bool { return len(p.Files) > 0 }) {
		content, err := objects.Blob(id)
		if err != nil {
			return PurgeAt{}, false, err
		}
		info.Pointer = lfs.PointerTo(content)
	}
	purge, found := all.OfContent(info.Pointer.OID)
	return purge, found, nil
}

// OfPath returns a purge that may have removed or changed a file at a path.
func (all Purges) OfPath(path string) (PurgeAt, bool) {
	hash := PathHash(path)
	return all.find(func(p PurgeAt) bool { return has(p.Paths, hash) })
}

// OfCommit returns the purge that changed the commit of which this one is a copy.
func (all Purges) OfCommit(commit gitstore.Commit) (PurgeAt, bool) {
	whole, bare := CommitHash(commit.Author, commit.Message), CommitHash(commit.Author, "")
	return all.find(func(p PurgeAt) bool { return has(p.Commits, whole) || has(p.Commits, bare) })
}

func (all Purges) find(matches func(PurgeAt) bool) (PurgeAt, bool) {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return all[i], true
	}
	return PurgeAt{}, false
}

// After returns the purges that came after a version.
func (all Purges) After(version int64) Purges {
	for len(all) > 0 && all[0].Version <= version {
		all = all[1:]
	}
	return all
}

// Purges returns those in the journal as last read.
func (j *Journal) Purges() Purges {
	j.index.mu.RLock()
	defer j.index.mu.RUnlock()
	return slices.Clip(j.index.purges)
}

// Epoch returns that of the journal as last read.
func (j *Journal) Epoch() int64 { return j.index.last().Epoch }

// Purges returns those in the journal. They are for checks, and must reach no reply.
func (t *Timeline) Purges() Purges { return t.journal.Purges() }

// Epoch returns that of the journal which the timeline shows.
func (t *Timeline) Epoch() int64 { return t.epoch }
