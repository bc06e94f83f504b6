package journal

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/openfiles"
)

// record makes the swap of a sequence, with one version.
func record(t testing.TB, sequence int64, changes ...Change) *Record {
	swap := Swap{HeadState: HeadState{Format: Format, Sequence: sequence, Operation: fmt.Sprint("op", sequence), Version: sequence - 1}}
	if sequence > 1 {
		swap.Previous = fmt.Sprint("op", sequence-1)
	}
	made, err := NewRecord([]Entry{{Version: sequence - 1, Actor: access.Actor{User: "ann"}, Time: time.Unix(sequence, 0).UTC(), Message: "two\nlines", Changes: changes}}, swap)
	require.NoError(t, err)
	return made
}

func fileWith(t testing.TB, content []byte) string {
	path := filepath.Join(t.TempDir(), "journal")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func TestTwoProcessesShareAJournal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	first, second := Open(path, nil), Open(path, openfiles.New())
	require.NoError(t, first.Append(t.Context(), record(t, 1)))
	require.NoError(t, second.Append(t.Context(), record(t, 2)))
	require.NoError(t, first.Append(t.Context(), record(t, 2)), "whoever comes second finds it done")
	require.NoError(t, first.Append(t.Context(), record(t, 3)))

	head, err := second.Refresh(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, 3, head.Sequence)

	forked := record(t, 3)
	forked.Swap.Operation = "another"
	require.ErrorIs(t, second.Append(t.Context(), forked), ErrLedgerMismatch)
	require.ErrorIs(t, second.Append(t.Context(), record(t, 5)), ErrLedgerMismatch)
}

func TestARecordCutAnywhereDoesNotCount(t *testing.T) {
	whole, last := record(t, 1).Bytes(), record(t, 2).Bytes()
	for cut := 0; cut < len(last); cut += 7 {
		path := fileWith(t, append(bytes.Clone(whole), last[:cut]...))
		journal := Open(path, nil)
		head, err := journal.Refresh(t.Context())
		require.NoError(t, err)
		require.EqualValues(t, 1, head.Sequence)

		require.NoError(t, journal.Append(t.Context(), record(t, 2)))
		stored, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, append(bytes.Clone(whole), last...), stored)
	}
}

func TestDamageBeforeTheEndIsNeverCutOff(t *testing.T) {
	content := bytes.Replace(append(record(t, 1).Bytes(), record(t, 2).Bytes()...), []byte("ann"), []byte("eve"), 1)
	path := fileWith(t, content)

	_, err := Open(path, nil).Refresh(t.Context())

	require.ErrorContains(t, err, "damaged")
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, content, stored)
}

func TestANewerFormatIsRefused(t *testing.T) {
	newer, err := NewRecord(nil, Swap{HeadState: HeadState{Format: Format + 1, Sequence: 1}})
	require.NoError(t, err)
	_, err = Open(fileWith(t, newer.Bytes()), nil).Refresh(t.Context())
	require.ErrorContains(t, err, "upgrade")
}

func TestATimelineFollowsPaths(t *testing.T) {
	journal := Open(fileWith(t, nil), nil)
	for i, change := range []Change{{Op: Add, Path: "d/a"}, {Op: Add, Path: "other"}, {Op: Move, Path: "e/b", From: "d/a"}, {Op: Add, Path: "d/a"}} {
		require.NoError(t, journal.Append(t.Context(), record(t, int64(i+1), change)))
	}
	builder := journal.NewBuilder(2)
	timeline := builder.Timeline()
	defer timeline.Close()
	require.Equal(t, []int64{2, 0, -1, -1}, []int64{timeline.LastChange("d", 9), timeline.LastChange("d/a", 1), timeline.LastChange("e", 1), timeline.LastChange("oth", 2)})
	require.EqualValues(t, 2, timeline.FirstAfter(time.Unix(2, 0)))

	builder.Add(Entry{Version: 3, Changes: []Change{{Op: Delete, Path: "e/b"}}})
	location, err := NewTracker(timeline).Follow("d/a", 0)
	require.NoError(t, err)
	require.Equal(t, Location{Path: "e/b", DeletedIn: 3}, location)
}

func TestAMoveLeadsFromADeletedPathToAnAddedOne(t *testing.T) {
	file := gitstore.Entry{Mode: gitstore.Regular, ID: gitstore.ID{1}}
	changes := Describe([]gitstore.Difference{
		{Path: "copy", After: file}, {Path: "gone", Before: file}, {Path: "kept", Before: file, After: file}, {Path: "new", After: file}, {Path: "old", Before: file},
	}, map[string]string{"new": "old", "copy": "kept"})

	require.Equal(t, []Change{{Op: Add, Path: "copy"}, {Op: Delete, Path: "gone"}, {Op: Modify, Path: "kept"}, {Op: Move, Path: "new", From: "old"}}, changes)
}

func FuzzJournal(f *testing.F) {
	f.Add(append(record(f, 1, Change{Op: Add, Path: "a/b"}).Bytes(), record(f, 2).Bytes()...))
	f.Add([]byte("00000000 \n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		path := fileWith(t, content)
		head, err := Open(path, nil).Refresh(t.Context())
		if err != nil {
			return
		}
		kept, err := os.ReadFile(path)
		require.NoError(t, err)
		require.True(t, bytes.HasPrefix(content, kept))
		again, err := Open(path, nil).Refresh(t.Context())
		require.NoError(t, err)
		require.Equal(t, head, again)
	})
}

func TestAReservationFindsOthersRecordsAndDoesNotLast(t *testing.T) {
	path := fileWith(t, record(t, 1).Bytes())
	slow, other := Open(path, openfiles.New()), Open(path, nil)
	head, err := slow.Reserve(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, 1, head.Sequence)

	require.NoError(t, other.Append(t.Context(), record(t, 2)))

	forked := record(t, 2)
	forked.Swap.Operation = "another"
	require.ErrorIs(t, slow.Append(t.Context(), forked), ErrLedgerMismatch)
}

func TestAnAppendFollowsAJournalThatWasReplaced(t *testing.T) {
	path := fileWith(t, nil)
	journal := Open(path, openfiles.New())
	require.NoError(t, journal.Append(t.Context(), record(t, 1)))
	require.NoError(t, os.Rename(fileWith(t, record(t, 1).Bytes()), path))

	require.NoError(t, journal.Append(t.Context(), record(t, 2)))

	head, err := Open(path, nil).Refresh(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, 2, head.Sequence)
}

func TestAnAppendThatWasPassedOverIsMadeAgainInTheNewFile(t *testing.T) {
	forked := record(t, 2)
	forked.Swap.Operation = "another"
	for late, want := range map[*Record]error{record(t, 2): nil, record(t, 3): nil, forked: ErrLedgerMismatch} {
		path := fileWith(t, record(t, 1).Bytes())
		paused, other := Open(path, openfiles.New()), Open(path, nil)
		require.NoError(t, paused.lock(t.Context()))
		require.NoError(t, os.Chmod(path, 0o400))
		require.NoError(t, other.Append(t.Context(), record(t, 2)))

		require.ErrorIs(t, paused.Append(t.Context(), late), want)

		head, err := Open(path, nil).Refresh(t.Context())
		require.NoError(t, err)
		require.Equal(t, fmt.Sprint("op", late.Swap.Sequence), head.Operation)
	}
}

func TestAPurgesCopyFollowsAJournalWhoseHolderWasPassedOver(t *testing.T) {
	path := fileWith(t, nil)
	journal := Open(path, nil)
	require.NoError(t, journal.Append(t.Context(), record(t, 1)))
	copied, err := journal.NewCopy()
	require.NoError(t, err)
	defer copied.Close()
	require.NoError(t, copied.Extend(1, func(*Record) error { return nil }))
	require.NoError(t, os.Chmod(path, 0o400))
	require.NoError(t, journal.Append(t.Context(), record(t, 2)))

	require.NoError(t, copied.Extend(2, func(*Record) error { return nil }))
}
