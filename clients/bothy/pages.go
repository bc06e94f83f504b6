package bothy

import (
	"context"
	"errors"
	"iter"
	"net/http"
)

const largestPage = 1000

// pageBuilder makes the request for the page at a cursor, which is nil for the first.
type pageBuilder func(server string, cursor *string) (*http.Request, error)

// pages follows a list's cursors. r is nil for a list of the control plane.
func pages[P any](ctx context.Context, c *Client, r *Repo, first *string, next func(P) string, build pageBuilder) iter.Seq2[P, error] {
	return func(yield func(P, error) bool) {
		for cursor := first; ; {
			page, err := fetch[P](ctx, c, call{repo: r, build: func(server string) (*http.Request, error) {
				return build(server, cursor)
			}})
			if err == nil && cursor != nil && *cursor != "" && next(page) == *cursor {
				err = errors.New("the server keeps giving the same page of a list")
			}
			if !yield(page, err) || err != nil || next(page) == "" {
				return
			}
			cursor = new(next(page))
		}
	}
}

type page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next"`
}

func items[T any](ctx context.Context, c *Client, r *Repo, first *string, build pageBuilder) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page, err := range pages(ctx, c, r, first, func(p page[T]) string { return p.Next }, build) {
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}

// Collect returns everything that a list yields, up to its first error.
func Collect[T any](list iter.Seq2[T, error]) ([]T, error) {
	all := []T{}
	for item, err := range list {
		if err != nil {
			return all, err
		}
		all = append(all, item)
	}
	return all, nil
}

// orLargest returns the largest page size if the caller has set none, which saves round trips.
func orLargest(limit *int) *int {
	if limit == nil {
		return new(largestPage)
	}
	return limit
}
