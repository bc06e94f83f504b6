package journal

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// fullRecord has something for every part of the index.
func fullRecord(t *testing.T, history string, sequence int64) *Record {
	when := time.Unix(sequence, 0).UTC()
	entry := Entry{
		Version: sequence - 1, Tree: gitstore.ID{byte(sequence)}, Actor: access.Actor{User: "ann", Run: fmt.Sprint(sequence % 3)}, UserID: "u1", Time: when,
		Changes: []Change{{Op: Add, Path: fmt.Sprint("d/", sequence%5)}}, Resend: Resend{Key: fmt.Sprint(sequence)},
		Rollback: &Rollback{Restored: new(int64(0))}, Added: contract.Stored{Git: 1}, Message: string(make([]byte, minUnsavedBytes/50)),
	}
	made, err := NewRecord([]Entry{entry}, Swap{
		HeadState: HeadState{Format: Format, Sequence: sequence, Operation: fmt.Sprint(history, sequence), Version: entry.Version, Commit: entry.Tree},
		Contract:  new(contract.Preset("files")), Replaced: Replaced{entry.Tree, when}, Audit: []audit.Entry{{ID: "a", Time: when}},
		TagChanges: []TagChange{{Tag: Tag{Name: fmt.Sprint("t", sequence), Version: entry.Version, Time: when}}},
	})
	require.NoError(t, err)
	return made
}

func fullJournal(t *testing.T, history string, records int64) (content []byte) {
	for sequence := range records {
		content = append(content, fullRecord(t, history, sequence+1).Bytes()...)
	}
	return content
}

func readJournal(t testing.TB, path, savedIndex string) *Journal {
	journal := Open(path, nil)
	journal.UseSavedIndex(savedIndex)
	_, err := journal.Refresh(t.Context())
	require.NoError(t, err)
	journal.index.grown = nil
	return journal
}

func savedIndexOf(t *testing.T, content []byte) (saved []byte) {
	journal := readJournal(t, fileWith(t, content), "")
	require.True(t, journal.IndexIsWorthSaving())
	require.NoError(t, journal.SaveIndex(func(content []byte) error { saved = content; return nil }))
	require.False(t, journal.IndexIsWorthSaving())
	return saved
}

func TestASavedIndexStandsForThePartThatItCovers(t *testing.T) {
	saved, content := fileWith(t, savedIndexOf(t, fullJournal(t, "op", 12))), fullJournal(t, "op", 15)
	path := fileWith(t, content)
	want := &readJournal(t, path, "").index
	fields := reflect.ValueOf(want).Elem()
	for i := range fields.NumField() {
		if field := fields.Field(i); field.Kind() == reflect.Map || field.Kind() == reflect.Slice {
			require.NotZero(t, field.Len(), "add %s to fullRecord and to savedIndex", fields.Type().Field(i).Name)
		}
	}
	// The index must come from the file, since the journal's start can no longer be read.
	require.NoError(t, os.WriteFile(path, bytes.Replace(content, []byte("ann"), []byte("eve"), 1), 0o600))

	require.Equal(t, want, &readJournal(t, path, saved).index)
}

func TestASavedIndexThatDoesNotFitIsIgnored(t *testing.T) {
	path := fileWith(t, fullJournal(t, "op", 15))
	want := &readJournal(t, path, "").index
	fitting := savedIndexOf(t, fullJournal(t, "op", 12))
	for name, saved := range map[string][]byte{
		"empty":           nil,
		"cut off":         fitting[:len(fitting)/2],
		"damaged":         bytes.Replace(fitting, []byte("d/1"), []byte("e/1"), 1),
		"another history": savedIndexOf(t, fullJournal(t, "no", 12)),
		"a longer one":    savedIndexOf(t, fullJournal(t, "op", 16)),
	} {
		require.Equal(t, want, &readJournal(t, path, fileWith(t, saved)).index, name)
	}
}
