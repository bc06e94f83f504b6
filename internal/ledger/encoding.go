package ledger

import (
	"encoding/json"
	"fmt"
)

// EncodeEvents returns events as every ledger stores them.
func EncodeEvents(events ...Event) ([][]byte, error) {
	encoded := make([][]byte, len(events))
	for i, event := range events {
		var err error
		if encoded[i], err = json.Marshal(event); err != nil {
			return nil, err
		}
	}
	return encoded, nil
}

// DecodeDelivery reads back one event of EncodeEvents.
func DecodeDelivery(id string, encoded []byte) (Delivery, error) {
	delivery := Delivery{ID: id}
	if err := json.Unmarshal(encoded, &delivery.Event); err != nil {
		return Delivery{}, fmt.Errorf("outbox entry %s is damaged: %w", id, err)
	}
	return delivery, nil
}
