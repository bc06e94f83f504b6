package parsed

import (
	"cmp"
	"slices"

	"bothy.example/bothy/gen/models"
)

// These keep a checkout small. Larger texts stay on the server, where search still covers them.
const (
	maxTextBytes  = 32 << 20
	maxTotalBytes = 512 << 20
)

// leaveOnServer takes the text path from each document whose text the checkout is not to hold.
// The largest go first, so that as many documents as possible can be searched in the checkout.
func leaveOnServer(items []models.ManifestItem, maxText, maxTotal int64) {
	var texts []*models.ManifestItem
	for i := range items {
		if hasText(items[i]) {
			texts = append(texts, &items[i])
		}
	}
	slices.SortStableFunc(texts, func(a, b *models.ManifestItem) int { return cmp.Compare(a.TextSize, b.TextSize) })
	var total int64
	for _, item := range texts {
		total += item.TextSize
		if item.TextSize <= maxText && total <= maxTotal {
			continue
		}
		item.TextPath = ""
		if item.Reason != "" {
			item.Reason += "; "
		}
		item.Reason += "the text is too large for a checkout: use bothy search or bothy cat --text"
	}
}

// hasText reports whether the checkout is to hold a document's text.
func hasText(item models.ManifestItem) bool {
	return item.Status == models.ManifestItemStatusReady && item.TextPath != ""
}
