package journal

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"hash/crc32"
	"maps"
	"os"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

const (
	// savedIndexFormat changes whenever the index does. A saved index of any other format is made again.
	savedIndexFormat = 1
	// An index is saved once the journal has grown by minUnsavedBytes, and by one part in unsavedShare.
	minUnsavedBytes, unsavedShare = 512 << 10, 64
)

// savedIndex is the index as of some record. It is only a cache, which spares a process reading the journal up to
// there. The file is its gob and then a CRC-32. The long lists are columns of numbers, which gob reads quickly.
type savedIndex struct {
	Format int
	// Size is the length of the journal up to the record's end, and LastLine is that of its swap's line.
	Size, LastLine int64
	// Small is the JSON of a smallParts. Gob would lose pointers to zero.
	Small []byte

	Offsets, Times           []int64
	Lengths, ActorIDs, Keys  []uint32
	Trees                    []byte
	Operations, Commits      []uint64
	Actors                   []access.Actor
	Added                    map[access.Actor]contract.Stored
	Paths                    []string
	TouchCounts, TouchedWhen []uint32
}

type smallParts struct {
	Head      HeadState
	Contract  contract.Contract
	Rollbacks []RollbackAt
	UserIDs   map[string]string
	Replaced  []Replaced
	Audit     []audit.Entry
}

// UseSavedIndex has the first Refresh start from the index in a file, if that fits the journal. Damage
// in the part that it covers is then noticed only when a version there is read.
func (j *Journal) UseSavedIndex(path string) { j.savedIndexPath = path }

// IndexIsWorthSaving reports whether the journal has grown much since its index was saved.
func (j *Journal) IndexIsWorthSaving() bool {
	j.index.mu.RLock()
	defer j.index.mu.RUnlock()
	return j.index.size-j.savedSize.Load() > max(minUnsavedBytes, j.index.size/unsavedShare)
}

// SaveIndex passes the file's content to write. It holds up appends only while it copies the index.
func (j *Journal) SaveIndex(write func(content []byte) error) error {
	j.fileMu.Lock()
	saved, err := j.index.save()
	durable := j.synced == saved.Size
	j.fileMu.Unlock()
	if err != nil || !durable {
		return err
	}
	// After a failure, the next attempt waits for the journal to grow.
	j.savedSize.Store(saved.Size)
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(saved); err != nil {
		return err
	}
	return write(binary.BigEndian.AppendUint32(content.Bytes(), crc32.ChecksumIEEE(content.Bytes())))
}

// loadIndex fills an empty index. After an error the index is still empty.
func (j *Journal) loadIndex() error {
	content, err := os.ReadFile(j.savedIndexPath)
	if err != nil {
		return err
	}
	end := len(content) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(content[:end]) != binary.BigEndian.Uint32(content[end:]) {
		return errors.New("the saved index is damaged")
	}
	var saved savedIndex
	var small smallParts
	if err := errors.Join(gob.NewDecoder(bytes.NewReader(content[:end])).Decode(&saved), json.Unmarshal(saved.Small, &small)); err != nil {
		return err
	}
	if saved.Format != savedIndexFormat || !j.hasSwapLine(saved.Size-saved.LastLine, saved.LastLine, small.Head) {
		return errors.New("the saved index is of another journal, or another format")
	}
	j.index.load(saved, small)
	j.size = saved.Size
	j.savedSize.Store(saved.Size)
	return nil
}

func (j *Journal) hasSwapLine(offset, length int64, head HeadState) bool {
	file, err := os.Open(j.path)
	if err != nil {
		return false
	}
	defer file.Close()
	text := make([]byte, length)
	_, readErr := file.ReadAt(text, offset)
	content, err := decodeLine(text)
	return readErr == nil && err == nil && content.Swap != nil && content.Swap.HeadState == head
}

func (x *index) save() (savedIndex, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	small, err := json.Marshal(smallParts{x.head, x.contract, x.rollbacks, x.userIDs, x.replaced, x.audit})
	saved := savedIndex{
		Format: savedIndexFormat, Size: x.size, LastLine: x.lastLine, Small: small,
		Operations: x.operations, Commits: x.commits, Actors: x.actors, Added: maps.Clone(x.added),
	}
	for _, version := range x.versions {
		saved.Offsets = append(saved.Offsets, version.offset)
		saved.Times = append(saved.Times, version.unixMicro)
		saved.Lengths = append(saved.Lengths, version.length)
		saved.ActorIDs = append(saved.ActorIDs, version.actor)
		saved.Keys = append(saved.Keys, version.key)
		saved.Trees = append(saved.Trees, version.tree[:]...)
	}
	for path, versions := range x.touched {
		saved.Paths = append(saved.Paths, path)
		saved.TouchCounts = append(saved.TouchCounts, uint32(len(versions)))
		saved.TouchedWhen = append(saved.TouchedWhen, versions...)
	}
	return saved, err
}

func (x *index) load(saved savedIndex, small smallParts) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.size, x.lastLine = saved.Size, saved.LastLine
	x.head, x.contract = small.Head, small.Contract
	x.rollbacks, x.replaced, x.audit = small.Rollbacks, small.Replaced, small.Audit
	x.operations, x.commits, x.actors = saved.Operations, saved.Commits, saved.Actors
	maps.Copy(x.userIDs, small.UserIDs)
	maps.Copy(x.added, saved.Added)
	for id, actor := range x.actors {
		x.actorIDs[actor] = uint32(id)
	}
	x.versions = make([]slot, len(saved.Offsets))
	for i := range x.versions {
		tree := gitstore.ID(saved.Trees[i*len(gitstore.ID{}):])
		x.versions[i] = slot{saved.Offsets[i], saved.Lengths[i], saved.ActorIDs[i], saved.Times[i], tree, saved.Keys[i]}
	}
	x.touched = make(map[string][]uint32, len(saved.Paths))
	for i, path := range saved.Paths {
		count := saved.TouchCounts[i]
		x.touched[path], saved.TouchedWhen = saved.TouchedWhen[:count:count], saved.TouchedWhen[count:]
	}
}
