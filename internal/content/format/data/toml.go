package data

import (
	"github.com/pelletier/go-toml/v2"

	"bothy.example/bothy/internal/content"
)

// TOML reads a TOML file, as one leaf.
func TOML(text string) (*content.Unit, error) {
	if err := toml.Unmarshal([]byte(text), new(map[string]any)); err != nil {
		return nil, err
	}
	return whole(text)
}
