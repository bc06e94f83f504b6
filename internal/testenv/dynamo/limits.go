package dynamo

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
)

// These are DynamoDB's own. Sizes are measured as JSON here, which errs on the strict side.
const (
	maxItemBytes        = 400 << 10
	maxTransactionBytes = 4 << 20
	maxTransactionItems = 100
	maxBatchItems       = 25
)

var keyAttribute = regexp.MustCompile(`"[ps]k":\{"S":"[^"]*"`)

func sizeOf(value any) int {
	encoded, _ := json.Marshal(value)
	return len(encoded)
}

func checkLimits(operation string, request object) error {
	items, most := []any{request}, 1
	switch operation {
	case "GetItem", "Query":
		if request["ConsistentRead"] != true {
			return errors.New("the read is not strongly consistent")
		}
	case "TransactWriteItems", "TransactGetItems":
		items, most = request["TransactItems"].([]any), maxTransactionItems
		if size := sizeOf(request); size > maxTransactionBytes {
			return fmt.Errorf("the transaction has %d bytes", size)
		}
	case "BatchWriteItem":
		items, most = request["RequestItems"].(object)[Table].([]any), maxBatchItems
	}
	if len(items) == 0 || len(items) > most {
		return fmt.Errorf("the request has %d items", len(items))
	}
	seen := map[string]bool{}
	for _, item := range items {
		encoded, _ := json.Marshal(item)
		key := fmt.Sprint(keyAttribute.FindAllString(string(encoded), -1))
		if len(encoded) > maxItemBytes || seen[key] {
			return fmt.Errorf("the item %s of %d bytes is too large, or is there twice", key, len(encoded))
		}
		seen[key] = true
	}
	return nil
}
