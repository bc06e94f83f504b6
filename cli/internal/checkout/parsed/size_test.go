package parsed

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
)

func TestTheLargestTextsStayOnTheServer(t *testing.T) {
	var m manifest
	for i, size := range []int64{101, 100, 90, 1, 60} {
		m.Items = append(m.Items, models.ManifestItem{Path: string(rune('a' + i)), Status: models.ManifestItemStatusReady, TextPath: "x", TextSize: size})
	}
	leaveOnServer(m.Items, 100, 200)
	assert.Equal(t, Summary{Ready: 3, OnServer: []string{"a", "b"}}, m.summary())
	assert.Contains(t, m.Items[0].Reason, "bothy search")
}
