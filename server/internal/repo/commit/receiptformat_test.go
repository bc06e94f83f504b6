package commit

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
)

func TestAReceiptOfFormat1ReadsAndWritesUnchanged(t *testing.T) {
	const stored = `{"fingerprint":"f","result":{"changed":true,"changes":[{"from":"a","op":"move","path":"b"}],"commit":"c","compaction_needed":true,` +
		`"merged":["m"],"skipped":[{"changed_by":{"agent":"bot","run":"r","time":"2026-01-02T03:04:05Z","user":"ann","version":2},"message":"why",` +
		`"mine":{"exists":true,"size":1,"text":"x"},"path":"p","reason":"both_edited","theirs":{"exists":true,"sha256":"s","size":2}}],"tree":"t","verbatim":true,"version":3}}`

	decoded, err := decodeReceipt([]byte(stored))

	require.NoError(t, err)
	require.Equal(t, stored, string(receipt{Fingerprint: decoded.Fingerprint, Result: storeResult(decoded.Result.toAPI())}.encode()))
}

func TestAReceiptKeepsEveryFieldOfAResult(t *testing.T) {
	result := testenv.Filled[models.WriteResult]()
	// A dry run leaves no receipt.
	result.DryRun, result.Diffs = false, nil

	decoded, err := decodeReceipt(receipt{Result: storeResult(result)}.encode())

	require.NoError(t, err)
	require.Equal(t, result, decoded.Result.toAPI())
}
