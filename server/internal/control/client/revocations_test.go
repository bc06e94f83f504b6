package client

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/storage/datadir"
)

func TestTheRevocationsFileOfFormat1(t *testing.T) {
	const file = `{"format":1,"items":[{"serial":7,"subject":"t1"}]}`
	data, err := datadir.Open(t.TempDir())
	require.NoError(t, err)
	first, err := NewRegistration("east", nil, data)
	require.NoError(t, err)
	first.Revocations.Preload([]models.Revocation{{Serial: 7, Subject: "t1"}})
	require.NoError(t, first.saveRevocations())
	written, err := data.Read(revocationsFile)
	require.NoError(t, err)
	assert.Equal(t, file, string(written))

	second, err := NewRegistration("east", nil, data)
	require.NoError(t, err)
	assert.Equal(t, first.Revocations.Known(), second.Revocations.Known())

	require.NoError(t, data.Write(revocationsFile, []byte(`{"format":2,"items":{}}`)))
	_, err = NewRegistration("east", nil, data)
	assert.ErrorContains(t, err, "run a newer bothyd")
}
