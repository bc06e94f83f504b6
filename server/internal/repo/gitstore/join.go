package gitstore

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	// Only a stream of writes piles up this many packs or objects. Git's search for deltas would take processor
	// time from those writes, so from these counts on the service joins the packs itself.
	minJoinedPacks, minJoinedObjects = 64, 20_000
	// maxJoinedAverage is the largest average object size at which packs are joined. Larger objects are
	// left to Git, because its deltas then save enough space to be worth the time.
	maxJoinedAverage = 4 << 10
)

func worthJoining(packs []*pack) bool {
	var objects, size int64
	for _, p := range packs {
		objects = objects + int64(p.count)
		size = size + p.bytes - int64(len(p.index))
	}
	return (len(packs) >= minJoinedPacks || objects >= minJoinedObjects) && size <= objects*maxJoinedAverage
}

// join merges packs, given oldest first, into one new pack. It copies their entries without inflating
// them. It makes a delta only where a write recorded which object the new one replaces.
func (s *Store) join(ctx context.Context, packs []*pack) error {
	reader := s.NewReader()
	defer reader.Close()
	_, err := s.publish(func(file io.Writer) ([]byte, error) {
		j := joiner{packWriter: newPackWriter(file, countDistinct(packs), reader.readAny), in: bufio.NewReaderSize(nil, 256<<10)}
		for _, p := range packs {
			if err := j.takePack(ctx, p); err != nil {
				return nil, fmt.Errorf("%s.pack: %w", p.path, err)
			}
		}
		return j.finish()
	}, nil)
	return err
}

func countDistinct(packs []*pack) int {
	ids := map[ID]struct{}{}
	for _, p := range packs {
		for i := range p.count {
			ids[ID(p.id(i))] = struct{}{}
		}
	}
	return len(ids)
}

type joiner struct {
	*packWriter
	in *bufio.Reader
	// raw is the entry that is being copied. listed has all entries of the same source pack, sorted by offset.
	raw    []byte
	listed []listedEntry
}

type listedEntry struct {
	offset int64
	id     ID
	crc    uint32
}

func (j *joiner) takePack(ctx context.Context, p *pack) error {
	file, err := os.Open(p.path + ".pack")
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	j.listed = append(j.listed[:0], listedEntry{offset: info.Size() - int64(idSize)})
	for i := range p.count {
		j.listed = append(j.listed, listedEntry{p.offset(i), ID(p.id(i)), p.crc(i)})
	}
	slices.SortFunc(j.listed, func(a, b listedEntry) int { return cmp.Compare(a.offset, b.offset) })
	j.in.Reset(io.NewSectionReader(file, j.listed[0].offset, info.Size()))
	for i, entry := range j.listed[:p.count] {
		if err := cmp.Or(ctx.Err(), j.take(p, entry, int(j.listed[i+1].offset-entry.offset))); err != nil {
			return err
		}
	}
	return nil
}

func (j *joiner) take(p *pack, listed listedEntry, length int) error {
	// Only a pushed pack can have an entry longer than MaxObjectSize: either it is padded, or it is left for Git to handle.
	if _, done := j.placed[listed.id]; done || length > MaxObjectSize {
		if _, err := j.in.Discard(length); done || err != nil {
			return err
		}
		return j.add(listed.id, ID{})
	}
	j.raw = slices.Grow(j.raw[:0], length)[:length]
	if _, err := io.ReadFull(j.in, j.raw); err != nil {
		return err
	}
	return j.copyEntry(p, listed, j.raw)
}

func (j *joiner) copyEntry(p *pack, listed listedEntry, raw []byte) error {
	// Check the entry first. Otherwise the new pack's fresh checksums would hide any damage that was copied.
	if crc32.ChecksumIEEE(raw) != listed.crc {
		return fmt.Errorf("object %s is damaged", listed.id)
	}
	rest := bytes.NewBuffer(raw)
	header, err := readHeader(rest, p, listed.offset)
	if err != nil {
		return err
	}
	base, chained := j.asBase(j.idAt(header.base))
	if _, hinted := j.asBase(p.replaced[listed.id]); hinted || header.kind.IsDelta() && !chained {
		return j.add(listed.id, p.replaced[listed.id])
	}
	if header.kind.IsDelta() {
		header.kind = plumbing.OFSDeltaObject
	}
	depth := j.begin(header.kind, header.size, base)
	j.entry.Write(rest.Bytes())
	j.end(listed.id, depth)
	return nil
}

func (j *joiner) idAt(offset int64) ID {
	if i, ok := slices.BinarySearchFunc(j.listed, offset, func(e listedEntry, offset int64) int { return cmp.Compare(e.offset, offset) }); ok {
		return j.listed[i].id
	}
	return ID{}
}
