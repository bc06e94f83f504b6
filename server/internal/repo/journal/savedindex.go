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
)

const (
	// savedIndexFormat changes whenever the index does. A saved index of any other format is made again.
	savedIndexFormat = 3
	// An index is saved once the journal has grown by minUnsavedBytes, and by one part in unsavedShare.
	minUnsavedBytes, unsavedShare = 512 << 10, 64
)

// savedIndex is the index as of some record. It is only a cache, which spares a process reading the journal up
// to there. The file is its gob, then the lists that grow with every version, and then a CRC-32.
type savedIndex struct {
	Format int
	// Size is the length of the journal up to the record's end, and LastLine is that of its swap's line.
	Size, LastLine int64
	// Small is the JSON of a smallParts. Gob would lose pointers to zero.
	Small  []byte
	Actors []access.Actor
	Added  map[access.Actor]contract.Stored
}

type smallParts struct {
	Head      HeadState
	Contract  contract.Contract
	Rollbacks []RollbackAt
	UserIDs   map[string]string
	Replaced  []Replaced
	Purges    Purges
	Audit     []audit.Entry
	Tags      tagSet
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

// SaveIndex passes the file's content to write. It holds up appends only while it encodes the index.
func (j *Journal) SaveIndex(write func(content []byte) error) error {
	j.fileMu.Lock()
	size, durable := j.size, j.synced == j.size
	content, err := j.index.encode()
	j.fileMu.Unlock()
	if err != nil || !durable {
		return err
	}
	// After a failure, the next attempt waits for the journal to grow.
	j.savedSize.Store(size)
	return write(binary.BigEndian.AppendUint32(content, crc32.ChecksumIEEE(content)))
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
	rest := bytes.NewBuffer(content[:end])
	if err := errors.Join(gob.NewDecoder(rest).Decode(&saved), json.Unmarshal(saved.Small, &small)); err != nil {
		return err
	}
	if saved.Format != savedIndexFormat || !j.hasSwapLine(saved.Size-saved.LastLine, saved.LastLine, small.Head) {
		return errors.New("the saved index is of another journal, or another format")
	}
	j.index.load(saved, small, rest.Bytes())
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
	return isSwapLine(file, offset, length, head)
}

func isSwapLine(file *os.File, offset, length int64, head HeadState) bool {
	text := make([]byte, length)
	_, readErr := file.ReadAt(text, offset)
	content, err := decodeLine(text)
	return readErr == nil && err == nil && content.Swap != nil && content.Swap.HeadState == head
}

func (x *index) encode() ([]byte, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var header bytes.Buffer
	small, err := json.Marshal(smallParts{x.head, x.contract, x.rollbacks, x.userIDs, x.replaced, x.purges, x.audit, x.tags})
	if err == nil {
		err = gob.NewEncoder(&header).Encode(savedIndex{savedIndexFormat, x.size, x.lastLine, small, x.actors, x.added})
	}
	return x.appendLists(header.Bytes()), err
}

func (x *index) load(saved savedIndex, small smallParts, lists []byte) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.size, x.lastLine = saved.Size, saved.LastLine
	x.head, x.contract = small.Head, small.Contract
	x.rollbacks, x.replaced, x.audit = small.Rollbacks, small.Replaced, small.Audit
	x.purges = small.Purges
	x.actors = saved.Actors
	maps.Copy(x.userIDs, small.UserIDs)
	maps.Copy(x.tags, small.Tags)
	x.sortedTags = nil
	maps.Copy(x.added, saved.Added)
	for id, actor := range x.actors {
		x.actorIDs[actor] = uint32(id)
	}
	x.readLists(listReader{lists})
}
