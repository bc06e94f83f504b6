// Package journal keeps a repository's history in a file in its folder: who changed
// what in every version, including those whose content compaction has folded away.
//
// The file is a list of lines, each a CRC-32C in hex, a space and JSON. A record is
// one line for each of its entries, then one for its swap. It counts once that last
// line is whole.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// Format is the version of the journal's lines, and of the state in the ledger.
const Format = 2

// Entry is one version.
type Entry struct {
	Version int64 `json:"version"`
	// Commit is the id that the version was accepted with. Compaction gives it another.
	Commit gitstore.ID `json:"commit"`
	Tree   gitstore.ID `json:"tree"`
	access.Actor
	// UserID is empty in format 1. It is no part of Actor, so that one run is one actor in both formats.
	UserID string `json:"user_id,omitempty"`
	// Time is the service's, and rises with the version.
	Time       time.Time  `json:"time"`
	AuthoredAt *time.Time `json:"authored_at,omitempty"`
	Message    string     `json:"message"`
	Changes    []Change   `json:"changes"`
	// Resend lets a repair restore the receipt of the write that made the version.
	Resend Resend `json:"resend,omitzero"`
	// Rollback is set by a restore, a revert or an undo.
	Rollback *Rollback `json:"rollback,omitempty"`
	// Purge is set in the version that records one.
	Purge *Purge `json:"purge,omitempty"`
	// Added is what a run's write stored, before compression. A push has it in its last version.
	Added contract.Stored `json:"added,omitzero"`
	// ManagedAttributes says that the change to the top .gitattributes is only to the service's own lines.
	ManagedAttributes bool `json:"managed_attributes,omitempty"`

	// Partial is set by a scoped Timeline if the version changed files that the scope does not cover. Message is then only a summary.
	Partial bool `json:"-"`
}

// Resend identifies a request by its Idempotency-Key and content, so that a repeat of it is
// recognised. It is zero for a request without a key.
type Resend struct {
	Key         string `json:"key"`
	Fingerprint string `json:"fingerprint"`
}

// Op is what happened to a file.
type Op string

// A Move may change the content too.
const (
	Add    Op = "add"
	Modify Op = "modify"
	Delete Op = "delete"
	Move   Op = "move"
)

// Change is what a version did to one file.
type Change struct {
	Op   Op     `json:"op"`
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	// Crossed is set by a scoped Timeline for what was a move over the scope's edge.
	Crossed bool `json:"-"`
	// AppendedTo is the file's size before a Modify that only added bytes to its end. It lets blame and
	// undo pass over the version without reading it. It is zero in format 1, and for a small file.
	AppendedTo int64 `json:"appended_to,omitempty"`
}

// HeadState is where a repository stands after a swap.
type HeadState struct {
	Format int `json:"format"`
	// Sequence counts the swaps in the journal, including those that made no version.
	Sequence int64 `json:"sequence"`
	// Operation is the swap's random id. It tells two histories apart at one sequence.
	Operation string `json:"operation"`

	Version int64          `json:"version"`
	Commit  gitstore.ID    `json:"commit"`
	Tree    gitstore.ID    `json:"tree"`
	Usage   contract.Usage `json:"usage"`
	// Stored is what all of the history takes. It is zero in format 1.
	Stored contract.Stored `json:"stored,omitzero"`
	// Oldest is the first version whose content is retained.
	Oldest int64 `json:"oldest,omitempty"`
	// Rewritten is the newest version that compaction gave a new id.
	Rewritten Rewrite `json:"rewritten,omitzero"`
	// Collections counts the fences: one for each collection begun, and for each removal of abandoned object logs.
	Collections int64 `json:"collections,omitempty"`
	// Epoch counts the purges. Within one epoch, a version's tree never changes and the journal only grows.
	Epoch int64 `json:"epoch,omitempty"`
	// Erasures is how often the stores have yet to be cleared of the last purge. ErasedAt is when that last ended, in Unix seconds.
	Erasures int   `json:"erasures,omitempty"`
	ErasedAt int64 `json:"erased_at,omitempty"`
	// Tags counts the tags, which only the journal lists.
	Tags int `json:"tags,omitempty"`

	// Alias, if set, is what a caller with read paths is shown in place of Commit and Tree.
	Alias gitstore.ID `json:"-"`
}

// Rewrite is a version's id after a compaction. The ids before it are its ancestors.
type Rewrite struct {
	Version int64       `json:"version"`
	Commit  gitstore.ID `json:"commit"`
}

// Swap is the last line of a record: the head after the swap, and what else the swap changed.
type Swap struct {
	HeadState
	// Previous is the Operation of the swap before.
	Previous string `json:"previous,omitempty"`
	// Contract is set when the swap changed it.
	Contract *contract.Contract `json:"contract,omitempty"`
	// Replaced is set by a compaction.
	Replaced Replaced `json:"replaced,omitzero"`
	// TagChanges is in order.
	TagChanges []TagChange `json:"tag_changes,omitempty"`
	// Audit is what the swap adds to the project's audit log.
	Audit []audit.Entry `json:"audit,omitempty"`
}

// Replaced is the head that a compaction left behind, or the snapshot of a deleted tag. A clone under way may still want it.
type Replaced struct {
	Commit gitstore.ID `json:"commit"`
	Time   time.Time   `json:"time"`
}

// Record is all that one swap did.
type Record struct {
	Entries []Entry
	Swap    Swap

	// lengths holds the size of each line, the swap's last.
	lengths []int
	encoded []byte
}

type line struct {
	Entry *Entry `json:"entry,omitempty"`
	Swap  *Swap  `json:"swap,omitempty"`
}

const checksumWidth = 8

var errDamagedLine = errors.New("a line does not match its checksum")

// NewRecord encodes a record.
func NewRecord(entries []Entry, swap Swap) (*Record, error) {
	record := &Record{Entries: entries, Swap: swap}
	for i := range entries {
		if err := record.encode(line{Entry: &entries[i]}); err != nil {
			return nil, err
		}
	}
	return record, record.encode(line{Swap: &swap})
}

// ParseRecord is the reverse of Bytes.
func ParseRecord(encoded []byte) (*Record, error) {
	record := &Record{encoded: encoded}
	for text := range bytes.Lines(encoded) {
		if complete, err := record.decode(text); err != nil || complete {
			return record, err
		}
	}
	return nil, errors.New("a journal record is cut off")
}

// Bytes is the record as the journal and the ledger hold it.
func (r *Record) Bytes() []byte { return r.encoded }

func (r *Record) encode(content line) error {
	text, err := json.Marshal(content)
	start := len(r.encoded)
	r.encoded = append(append(appendChecksum(r.encoded, text), text...), '\n')
	r.lengths = append(r.lengths, len(r.encoded)-start)
	return err
}

// decode adds a line, and reports whether it was the record's last.
func (r *Record) decode(text []byte) (complete bool, err error) {
	content, err := decodeLine(text)
	if err != nil {
		return false, err
	}
	r.lengths = append(r.lengths, len(text))
	if content.Entry != nil {
		r.Entries = append(r.Entries, *content.Entry)
		return false, nil
	}
	r.Swap = *content.Swap
	return true, CheckFormat(r.Swap.Format)
}

func decodeLine(text []byte) (line, error) {
	var content line
	text, whole := bytes.CutSuffix(text, []byte("\n"))
	if !whole || len(text) <= checksumWidth || !bytes.HasPrefix(text, appendChecksum(nil, text[checksumWidth+1:])) {
		return content, errDamagedLine
	}
	err := json.Unmarshal(text[checksumWidth+1:], &content)
	if err != nil || content.Entry == nil && content.Swap == nil {
		return content, errors.Join(errors.New("a journal line is of a kind that this bothyd does not know: upgrade it"), err)
	}
	return content, nil
}

func appendChecksum(to, text []byte) []byte {
	return fmt.Appendf(to, "%08x ", crc32.Checksum(text, crc32.MakeTable(crc32.Castagnoli)))
}

// CheckFormat refuses what a later release wrote.
func CheckFormat(format int) error {
	if format > Format {
		return fmt.Errorf("the repository is stored in format %d, and this bothyd reads up to format %d: upgrade it", format, Format)
	}
	return nil
}
