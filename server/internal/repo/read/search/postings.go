package search

import (
	"encoding/binary"
	"slices"
)

// A posting stores a count of up to maxCount in countBits. BM25 hardly tells higher counts apart.
const (
	countBits = 3
	maxCount  = 1 << countBits
)

// posting packs a term, a passage's number and how often the passage has the term, so that postings sort in that order.
type posting uint64

func newPosting(t term, passage, count int) posting {
	return posting(t)<<32 | posting(passage)<<8 | posting(min(count, maxCount))
}
func (p posting) term() term   { return term(p >> 32) }
func (p posting) passage() int { return int(uint32(p) >> 8) }
func (p posting) count() int   { return int(uint8(p)) }

// postings says which passages of a text have each term. It takes about a sixth of a long text's size.
type postings struct {
	// terms are in order, and ends says where the list of each ends in lists.
	terms []term
	ends  []uint32
	// lists has a varint for each posting: its distance from the passage before, and then its count.
	lists []byte
}

func packPostings(all []posting) postings {
	slices.Sort(all)
	var packed postings
	previous := 0
	for i, p := range all {
		if i == 0 || p.term() != all[i-1].term() {
			packed.terms, packed.ends, previous = append(packed.terms, p.term()), append(packed.ends, 0), 0
		}
		packed.lists = binary.AppendUvarint(packed.lists, uint64((p.passage()-previous)<<countBits|(p.count()-1)))
		packed.ends[len(packed.ends)-1], previous = uint32(len(packed.lists)), p.passage()
	}
	return postings{slices.Clone(packed.terms), slices.Clone(packed.ends), slices.Clone(packed.lists)}
}

func (x postings) of(t term) []posting {
	i, ok := slices.BinarySearch(x.terms, t)
	if !ok {
		return nil
	}
	list := x.lists[:x.ends[i]]
	if i > 0 {
		list = list[x.ends[i-1]:]
	}
	found := make([]posting, 0, len(list))
	for passage := 0; len(list) > 0; {
		value, size := binary.Uvarint(list)
		passage += int(value >> countBits)
		found = append(found, newPosting(t, passage, int(value%maxCount)+1))
		list = list[size:]
	}
	return found
}

func (x postings) size() int { return 4*cap(x.terms) + 4*cap(x.ends) + cap(x.lists) }
