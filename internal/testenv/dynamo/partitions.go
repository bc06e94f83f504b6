package dynamo

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/stretchr/testify/require"
)

// pageSize is far less than the megabyte that DynamoDB gives, so that tests reach a second page.
const pageSize = 50

// route points each action of a request at the table of its partition.
func (s *Server) route(operation string, request object) {
	switch operation {
	case "TransactWriteItems", "TransactGetItems":
		for _, item := range request["TransactItems"].([]any) {
			for kind, action := range item.(object) {
				s.actions[kind+"Item"] = true
				s.route(kind+"Item", action.(object))
			}
		}
	case "BatchWriteItem":
		tables := map[string][]any{}
		for _, item := range request["RequestItems"].(object)[Table].([]any) {
			for _, action := range item.(object) {
				table := s.tableOf(action.(object), true)
				tables[table] = append(tables[table], item)
			}
		}
		request["RequestItems"] = tables
	case "Query":
		limit, limited := request["Limit"].(float64)
		if !limited || limit > pageSize {
			request["Limit"] = pageSize
		}
		fallthrough
	default:
		request["TableName"] = s.tableOf(request, operation != "GetItem" && operation != "Query")
	}
}

func (s *Server) tableOf(action object, writes bool) string {
	var partition string
	for _, place := range [][2]string{{"Item", "pk"}, {"Key", "pk"}, {"ExpressionAttributeValues", ":pk"}} {
		if holder, _ := action[place[0]].(object); holder[place[1]] != nil {
			partition = holder[place[1]].(object)["S"].(string)
		}
	}
	if writes {
		s.writes[partition]++
	}
	if s.partitions[partition] == "" {
		schema := maps.Clone(s.schema)
		s.partitions[partition] = fmt.Sprint("partition", len(s.partitions))
		schema["TableName"] = s.partitions[partition]
		s.call("CreateTable", schema)
	}
	return s.partitions[partition]
}

// Contents returns the bytes that the table's items hold, by partition key. It expands those that are a gzip stream.
func (s *Server) Contents() map[string][]byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	contents := map[string][]byte{}
	for partition, table := range s.partitions {
		var scanned struct{ Items []any }
		require.NoError(s.t, json.Unmarshal(s.call("Scan", object{"TableName": table}).body, &scanned))
		for _, item := range scanned.Items {
			contents[partition] = appendBytes(contents[partition], item)
		}
	}
	return contents
}

func appendBytes(all []byte, attribute any) []byte {
	nested, _ := attribute.(object)
	for name, value := range nested {
		text, _ := value.(string)
		if name != "B" {
			all = appendBytes(append(all, text...), value)
			continue
		}
		raw, _ := io.ReadAll(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
		if expanding, err := gzip.NewReader(bytes.NewReader(raw)); err == nil {
			raw, _ = io.ReadAll(expanding) // The first of several parts ends early.
		}
		all = append(all, raw...)
	}
	return all
}
