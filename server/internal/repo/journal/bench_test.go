package journal

import (
	"bytes"
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkIndexMemory measures how much the heap grows when a journal of one-file versions is indexed.
func BenchmarkIndexMemory(b *testing.B) {
	const versions = 100_000
	for _, paths := range []int64{1000, versions} {
		b.Run(fmt.Sprintf("%d_paths", paths), func(b *testing.B) {
			file := fileWith(b, versionsOverPaths(b, versions, paths))
			var grown float64
			for b.Loop() {
				b.StopTimer()
				before := liveHeap()
				b.StartTimer()
				journal := Open(file, nil)
				_, err := journal.Refresh(b.Context())
				b.StopTimer()
				require.NoError(b, err)
				grown = liveHeap() - before
				runtime.KeepAlive(journal)
				b.StartTimer()
			}
			b.ReportMetric(grown/versions, "heap-bytes/version")
		})
	}
}

// versionsOverPaths returns a journal whose versions change each path in turn. A path has 22 bytes.
func versionsOverPaths(b *testing.B, versions, paths int64) []byte {
	var records bytes.Buffer
	for version := int64(1); version <= versions; version++ {
		note := version % paths
		records.Write(record(b, version, Change{Op: Modify, Path: fmt.Sprintf("notes%02d/note-%06d.md", note%20, note)}).Bytes())
	}
	return records.Bytes()
}

// liveHeap collects twice, because pooled buffers survive one collection.
func liveHeap() float64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkSavedIndex opens a journal of 100,000 versions whose index was saved.
func BenchmarkSavedIndex(b *testing.B) {
	const versions = 100_000
	for _, paths := range []int64{1000, versions} {
		b.Run(fmt.Sprintf("%d_paths", paths), func(b *testing.B) {
			file := fileWith(b, versionsOverPaths(b, versions, paths))
			var saved string
			first := readJournal(b, file, "")
			require.NoError(b, first.SaveIndex(func(content []byte) error { saved = fileWith(b, content); return nil }))
			for b.Loop() {
				readJournal(b, file, saved)
			}
		})
	}
}
