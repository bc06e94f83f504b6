package doc

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/worker/internal/fixture"
)

func TestAListRestartsOnce(t *testing.T) {
	const id = 7
	level := func(start uint32) []byte { return fixture.Binary(start, make([]byte, 24), []uint16{2, 0, '.'}) }
	definitions := fixture.Binary(uint16(1), uint32(id), make([]byte, 22), uint16(1), level(1))
	// The first list overrides nothing, the second a whole level, and the third only its start.
	overrides := fixture.Binary(uint32(3), []uint32{id, 0, 0, 0}, []uint32{id, 0, 0, 1}, []uint32{id, 0, 0, 1},
		uint32(0), []uint32{0, 0, 0x30}, level(5), []uint32{0, 1, 0x10})
	r := reader{
		word:  fixture.Binary(make([]byte, fibTables+8*listDefinitions), []uint32{0, 30, uint32(len(definitions)), uint32(len(overrides))}),
		table: fixture.Binary(definitions, overrides),
	}
	read := r.readLists()
	var markers []string
	for _, number := range []int{1, 1, 2, 2, 3, 3} {
		markers = append(markers, read.next(paragraph{list: number}))
	}
	assert.Equal(t, []string{"1.", "2.", "5.", "6.", "1.", "2."}, markers)
}
