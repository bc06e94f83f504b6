package ledgertest

import (
	"bytes"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/ledger"
)

func erasingTouchesOneRepository(f *fixture) {
	ctx := f.Context()
	for _, repo := range []string{"a", "b"} {
		for revision, key := range []string{"old", "new"} {
			swap := NewSwap(repo, int64(revision), key)
			swap.Receipts = map[string][]byte{key: []byte(key)}
			require.NoError(f, f.one.Swap(ctx, swap))
		}
	}
	_, err := f.other.Claim(ctx, "busy", 1, time.Hour)
	require.NoError(f, err)

	require.NoError(f, f.one.RewriteReceipts(ctx, "a", bytes.ToUpper))
	require.NoError(f, f.one.DropEvents(ctx, "a", 1))
	require.NoError(f, f.one.Wipe(ctx))

	require.Equal(f, map[string][]byte{"old": []byte("OLD"), "new": []byte("NEW")}, f.receipts("a", "old", "new"))
	require.Equal(f, map[string][]byte{"old": []byte("old")}, f.receipts("b", "old"))
	left, err := f.other.Claim(ctx, "idle", 10, time.Hour)
	require.NoError(f, err)
	var events []ledger.Event
	for _, delivery := range left {
		events = append(events, delivery.Event)
	}
	require.Equal(f, []ledger.Event{{Repo: "a", Version: 1, User: "new"}, {Repo: "b", User: "old"}, {Repo: "b", Version: 1, User: "new"}}, events)
	f.swap("a", 2, "later")
}
