// Package splice describes a new version of a long file by the one stretch in which it differs from
// an earlier version, so that only that stretch has to be sent or stored.
package splice

import (
	"slices"

	"bothy.example/bothy/internal/merge"
)

// MinSize is the least that a splice must keep to be worth reading the earlier version for.
const MinSize = 16 << 10

// Kept counts the bytes at the start and at the end of the earlier version that stay. The zero value
// is no splice. Its JSON is part of the snapshot stream and of a checkout's saved request.
type Kept struct {
	Start int64 `json:"start,omitempty"`
	End   int64 `json:"end,omitempty"`
}

// Between returns what a later version keeps of an earlier one, or the zero Kept if that is too little.
func Between(earlier, later []byte) Kept {
	start := merge.CommonPrefix(earlier, later)
	end := merge.CommonSuffix(earlier[start:], later[start:])
	if start+end < max(MinSize, len(later)/2) {
		return Kept{}
	}
	return Kept{int64(start), int64(end)}
}

// IsZero reports whether nothing is kept.
func (k Kept) IsZero() bool { return k == Kept{} }

// Middle returns the part of the later version that is not kept.
func (k Kept) Middle(later []byte) []byte { return later[k.Start : int64(len(later))-k.End] }

// Fits reports whether an earlier version of some size has the bytes to keep.
func (k Kept) Fits(size int64) bool {
	return k.Start >= 0 && k.End >= 0 && k.Start <= size && k.End <= size-k.Start
}

// Apply returns the later version. The earlier one must fit.
func (k Kept) Apply(earlier, middle []byte) []byte {
	return slices.Concat(earlier[:k.Start], middle, earlier[int64(len(earlier))-k.End:])
}
