// Package workbook merges, edits, compares and lists xlsx files. It runs only in the parser's child process.
package workbook

import (
	"cmp"
	"fmt"
	"sync"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/combine"
)

func openAll(files ...[]byte) ([]*book.Book, error) {
	books, errs := make([]*book.Book, len(files)), make([]error, len(files))
	var opening sync.WaitGroup
	for i, file := range files {
		opening.Go(func() { books[i], errs[i] = book.Open(file) })
	}
	opening.Wait()
	return books, cmp.Or(errs...)
}

// Merge combines the changes that two sides made to a base.
func Merge(base, theirs, mine []byte, choices office.Choices) (office.Result, error) {
	books, err := openAll(base, theirs, mine)
	if err != nil {
		return office.Result{}, err
	}
	host := combine.Host(books[0], [2]*book.Book(books[1:]))
	result, err := combine.Merge(books[0], [2]*book.Book(books[1:]), host, choices)
	if err != nil || result.Conflict != office.Binary {
		return result, err
	}
	// What cannot be carried out of one side's file may be able to stay in it. But openpyxl may have dropped parts of the other's.
	if books, err = openAll(base, theirs, mine); err != nil || books[1+host.Other()].IsOpenpyxl() && !books[1+host].IsOpenpyxl() {
		return result, err
	}
	if other, err := combine.Merge(books[0], [2]*book.Book(books[1:]), host.Other(), choices); err != nil || other.Conflict != office.Binary {
		return other, err
	}
	return result, nil
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
