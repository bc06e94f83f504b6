package dynamoledger

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A value that is too large for its item is compressed and stored in parts, before the item that names them.
// So a transaction stays small, whatever its swap holds. A part never changes.
const (
	// These fit a busy batch. They are small because each read and write of an item pays for its whole size.
	maxInHead    = 64 << 10
	maxInEntry   = 16 << 10
	maxInReceipt = 2 << 10

	partSize = 128 << 10
)

// The parts of each kind of item have a partition in each repository.
const (
	headParts    = "parts/head"
	receiptParts = "parts/receipt"
	eventParts   = "parts/event"
)

var errPartsGone = errors.New("a large value has lost some of its parts")

// value holds bytes, or says where they are.
type value struct {
	Inline    []byte `dynamodbav:"inline,omitempty" json:"inline,omitempty"`
	Partition string `dynamodbav:"in,omitempty" json:"in,omitempty"`
	// Name starts with the revision of the swap that stored the parts, or with 0.
	Name  string `dynamodbav:"name,omitempty" json:"name,omitempty"`
	Parts int    `dynamodbav:"parts" json:"parts,omitempty"`
}

func revisionPrefix(revision int64) string { return fmt.Sprintf("%019d", revision) }

func (v value) keys() []key {
	keys := make([]key, v.Parts)
	for i := range keys {
		keys[i] = key{v.Partition, fmt.Sprintf("%s/%06d", v.Name, i)}
	}
	return keys
}

type part struct {
	key
	Content []byte `dynamodbav:"content"`
	// ExpiresAt is zero for a head's parts, which a later swap deletes.
	ExpiresAt int64 `dynamodbav:"expiresAt,omitempty"`
}

// packer makes values, and gathers the parts that must be stored first.
type packer struct {
	revision int64
	parts    []part
}

func (p *packer) pack(content []byte, limit int, partition string, expiresAt int64) value {
	if len(content) == 0 {
		return value{}
	} else if len(content) <= limit {
		return value{Inline: content}
	}
	var compressed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&compressed, gzip.BestSpeed) // The level is valid, and a buffer cannot fail.
	_, _ = writer.Write(content)
	_ = writer.Close()
	pieces := slices.Collect(slices.Chunk(compressed.Bytes(), partSize))
	packed := value{Partition: partition, Name: revisionPrefix(p.revision) + "-" + rand.Text(), Parts: len(pieces)}
	for i, at := range packed.keys() {
		p.parts = append(p.parts, part{at, pieces[i], expiresAt})
	}
	return packed
}

func (p *packer) keys() (keys []key) {
	for _, stored := range p.parts {
		keys = append(keys, stored.key)
	}
	return keys
}

// unpack gives errPartsGone if the item that held the value has been replaced since it was read.
func (l *Ledger) unpack(ctx context.Context, v value) ([]byte, error) {
	if v.Parts == 0 {
		return v.Inline, nil
	}
	pieces := make([]io.Reader, v.Parts)
	err := each(ctx, v.keys(), func(ctx context.Context, i int, at key) error {
		var stored part
		found, err := l.table.get(ctx, at, &stored)
		if err == nil && !found {
			return errPartsGone
		}
		pieces[i] = bytes.NewReader(stored.Content)
		return err
	})
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(io.MultiReader(pieces...))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// sweepParts deletes what swaps up to a revision stored, but for some values. No swap that is still under way can need the rest.
func (l *Ledger) sweepParts(ctx context.Context, partition string, upTo int64, kept ...value) error {
	names := map[string]bool{}
	for _, v := range kept {
		names[v.Name] = true
	}
	return l.table.deleteWhere(ctx, partition, func(sort string) bool {
		name, _, _ := strings.Cut(sort, "/")
		return name < revisionPrefix(upTo+1) && !names[name]
	})
}

// whileReplaced repeats a reading of items and their parts, if a writer came between the two.
func whileReplaced(read func() error) (err error) {
	for range maxAttempts {
		if err = read(); !errors.Is(err, errPartsGone) {
			break
		}
	}
	return err
}
