package lfsstore

import (
	"bufio"
	"context"
	"io"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/secrets"
)

const (
	// maxScannedBytes bounds the text in LFS that one write is searched for secrets. Each object counts as at least sniffBytes.
	maxScannedBytes = 256 << 20
	sniffBytes      = 8 << 10
)

// Secrets returns those in an object of text that the repository has. It reads each object once for a write.
func (h *Holds) Secrets(ctx context.Context, scanner *secrets.Scanner, path string, pointer lfs.Pointer) ([]secrets.Finding, error) {
	if found, known := h.scanned[pointer]; known || h.dryRun || h.scannedBytes >= maxScannedBytes || contract.IsBinaryType(path) {
		return found, nil
	}
	object, err := h.store.Open(ctx, h.repoID, pointer)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	return h.Scan(scanner, pointer, object)
}

// Scan is Secrets for an object whose content is at hand.
func (h *Holds) Scan(scanner *secrets.Scanner, pointer lfs.Pointer, content io.Reader) (found []secrets.Finding, err error) {
	limited := &io.LimitedReader{R: content, N: maxScannedBytes - h.scannedBytes}
	buffered := bufio.NewReaderSize(limited, sniffBytes)
	// An error that cuts the start short comes again with the next read.
	if start, _ := buffered.Peek(sniffBytes); !textcode.IsBinary(start) {
		found, err = scanner.FindInStream(textcode.NewReader(buffered))
	}
	if err != nil {
		return nil, Outage(err)
	}
	if h.scanned == nil {
		h.scanned = map[lfs.Pointer][]secrets.Finding{}
	}
	h.scanned[pointer], h.scannedBytes = found, max(maxScannedBytes-limited.N, h.scannedBytes+sniffBytes)
	return found, nil
}
