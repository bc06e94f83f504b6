package client

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
)

func TestTheKeysFileOfFormat1(t *testing.T) {
	const file = `{"keys":[{"alg":"EdDSA","crv":"Ed25519","kid":"k1","kty":"OKP","use":"sig","x":"AQID"}]}`
	set := models.KeySet{Keys: []models.Key{{Alg: "EdDSA", Crv: "Ed25519", Kid: "k1", Kty: "OKP", Use: "sig", X: "AQID"}}}

	written, err := json.Marshal(toStored(set))
	require.NoError(t, err)
	assert.Equal(t, file, string(written))

	var read storedKeySet
	require.NoError(t, json.Unmarshal([]byte(file), &read))
	assert.Equal(t, set, read.keySet())
}
