package control

import (
	"cmp"
	"encoding/base64"

	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// Paging asks for one page of a list. Its zero value asks for the first.
type Paging struct {
	Limit  int
	Cursor string
}

// Page is one page of a list.
type Page[T any] struct {
	Items []T
	Next  string
}

// list returns one page of a table. The function show converts each record to an item, and returns
// false to leave it out.
func list[R, T any](table catalog.Table[R], paging Paging, show func(key string, record R) (T, bool)) (Page[T], error) {
	page := Page[T]{Items: []T{}}
	after, err := base64.RawURLEncoding.DecodeString(paging.Cursor)
	if err != nil {
		return page, problem.New(problem.InvalidRequest, "the cursor is not from this list").WithHint(`Use the "next" of the page before.`)
	}
	last := ""
	for key, record := range table.After(string(after)) {
		item, visible := show(key, record)
		if !visible {
			continue
		}
		if len(page.Items) == cmp.Or(paging.Limit, defaultPageSize) {
			page.Next = base64.RawURLEncoding.EncodeToString([]byte(last))
			break
		}
		page.Items = append(page.Items, item)
		last = key
	}
	return page, nil
}
