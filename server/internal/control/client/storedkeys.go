package client

import "bothy.example/bothy/gen/models"

// storedKeySet is the content of keysFile. It is separate from the API's generated type so that
// an edit to the spec cannot change the file's format.
type storedKeySet struct {
	Keys []storedKey `json:"keys"`
}

// storedKey is a public JSON Web Key.
type storedKey struct {
	Alg string `json:"alg"`
	Crv string `json:"crv"`
	Kid string `json:"kid"`
	Kty string `json:"kty"`
	Use string `json:"use"`
	X   string `json:"x"`
}

func toStored(set models.KeySet) storedKeySet {
	stored := storedKeySet{Keys: []storedKey{}}
	for _, k := range set.Keys {
		stored.Keys = append(stored.Keys, storedKey{Alg: k.Alg, Crv: k.Crv, Kid: k.Kid, Kty: k.Kty, Use: k.Use, X: k.X})
	}
	return stored
}

func (s storedKeySet) keySet() models.KeySet {
	var set models.KeySet
	for _, k := range s.Keys {
		set.Keys = append(set.Keys, models.Key{Alg: k.Alg, Crv: k.Crv, Kid: k.Kid, Kty: k.Kty, Use: k.Use, X: k.X})
	}
	return set
}
