// Package parsed writes the extracted text of a checkout's documents under _parsed/.
//
// The manifest there says which texts there should be. Outdated text is deleted
// before the manifest is replaced, and missing text is fetched afterwards,
// so the next run repairs one that was killed at any point.
package parsed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"time"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
)

const (
	// ManifestFile lists the documents and other large files.
	ManifestFile = pathrule.ParsedDir + "/manifest.json"

	draftFile        = pathrule.StateDir + "/parsed.new"
	maxManifestBytes = 1 << 30
	ocrUnavailable   = "unavailable"
)

// Request describes the checkout whose text is wanted.
type Request struct {
	Version   int64
	Extractor int
	// Changed means that documents were added, removed or changed since the last Refresh that succeeded.
	Changed bool
	// Only lists the paths of a partial checkout.
	Only []string
	// HasFile reports whether the checkout has a file.
	HasFile func(path string) bool
	// HasDocuments is called only if there is no manifest on disk.
	HasDocuments func() bool
	// SetAside moves away a file that someone has edited or added, and keeps it.
	SetAside func(path string) error
	// Wait is how long to wait for documents that are pending.
	Wait time.Duration
}

// Summary counts documents by the state of their text.
type Summary struct {
	Ready int `json:"ready"`
	// Pending counts those that have yet to be parsed or read by OCR, or whose text could not be fetched.
	Pending int `json:"pending"`
	// WithoutText counts pictures without words, locked files, other formats and failures.
	WithoutText int `json:"without_text"`
	// UnreadScans counts those with scans that the server cannot read, since it lacks OCR.
	UnreadScans int `json:"unread_scans,omitempty"`
	// OnServer lists those whose text is too large for a checkout.
	OnServer []string `json:"on_server,omitempty"`
}

type manifest struct {
	Extractor int                   `json:"extractor_version"`
	Items     []models.ManifestItem `json:"items"`
}

// Refresh brings _parsed/ up to date. It asks the server nothing unless something is changed, pending, missing or edited.
func Refresh(ctx context.Context, tree *worktree.Tree, repo *bothy.Repo, request Request) (Summary, error) {
	f, err := survey(tree)
	if err != nil {
		return Summary{}, err
	}
	for _, path := range f.altered {
		if err := request.SetAside(path); err != nil {
			return Summary{}, err
		}
		tree.RemoveEmptyParents(path)
	}
	summary, err := f.refresh(ctx, repo, request)
	if err == nil && len(f.unchecked) > 0 {
		// Whatever is still unchecked is no document's text, so the next survey reports it.
		f.unchecked, f.dirty = nil, true
	}
	return summary, cmp.Or(err, f.save())
}

func (f *folder) refresh(ctx context.Context, repo *bothy.Repo, request Request) (Summary, error) {
	current, found := f.readManifest()
	ask := request.Changed || current.summary().Pending > 0 || len(current.Items) > 0 && current.Extractor != request.Extractor
	ask = ask || !found && request.HasDocuments() || hasGainedOCR(ctx, repo, request, current)
	if ask || !found {
		next := manifest{Extractor: request.Extractor}
		var err error
		if ask {
			next.Items, err = list(ctx, repo, request)
			leaveOnServer(next.Items, maxTextBytes, maxTotalBytes)
		}
		if err == nil {
			err = f.replace(current, next, found)
		}
		if err != nil {
			return current.summary(), err
		}
		current = next
	}
	err := f.fetchMissing(ctx, repo, request, current)
	summary := current.summary()
	for _, item := range current.Items {
		if f.lacksText(item) && !bothy.Unfinished(item) {
			summary.Ready--
			summary.Pending++
		}
	}
	return summary, err
}

func (m manifest) summary() (summary Summary) {
	for _, item := range m.Items {
		switch {
		case bothy.Unfinished(item):
			summary.Pending++
		case hasText(item):
			summary.Ready++
		case item.Status == models.ManifestItemStatusReady:
			summary.OnServer = append(summary.OnServer, item.Path)
		default:
			summary.WithoutText++
		}
		if item.OCR == ocrUnavailable {
			summary.UnreadScans++
		}
	}
	return summary
}

func (f *folder) readManifest() (manifest, bool) {
	var m manifest
	file, data, err := f.tree.Read(ManifestFile, maxManifestBytes)
	if err != nil || json.Unmarshal(data, &m) != nil || slices.ContainsFunc(m.Items, func(item models.ManifestItem) bool { return pathrule.Check(item.Path) != nil }) {
		return manifest{}, false
	}
	f.trust(ManifestFile, file)
	return m, true
}

// list returns the checkout's part of the manifest, once none of it is pending or the wait is over.
func list(ctx context.Context, repo *bothy.Repo, request Request) ([]models.ManifestItem, error) {
	params := models.GetManifestParams{Version: &request.Version}
	if len(request.Only) == 1 {
		params.Path = &request.Only[0]
	}
	deadline := time.Now().Add(request.Wait)
	for {
		items, err := collect(repo.Manifest(ctx, params), request.HasFile)
		if params.Path != nil && bothy.HasCode(err, bothy.CodeNotFound) {
			return nil, nil // The folder has gone.
		}
		if err != nil {
			return nil, err
		}
		if (manifest{Items: items}).summary().Pending == 0 || !time.Now().Before(deadline) {
			return items, nil
		}
		if err := awaitLast(ctx, repo, request.Version, items, deadline); err != nil {
			return nil, err
		}
	}
}

// awaitLast waits for the last unfinished document, since workers take them in order.
func awaitLast(ctx context.Context, repo *bothy.Repo, version int64, items []models.ManifestItem, deadline time.Time) (err error) {
	waiting, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for _, item := range slices.Backward(items) {
		if bothy.Unfinished(item) {
			_, err = repo.AwaitParsed(waiting, models.GetManifestParams{Version: &version, Path: &item.Path})
			break
		}
	}
	if waiting.Err() != nil {
		return ctx.Err()
	}
	return err
}

// hasGainedOCR asks about one document whose scans the server could not read, which is far cheaper than listing all.
func hasGainedOCR(ctx context.Context, repo *bothy.Repo, request Request, m manifest) bool {
	at := slices.IndexFunc(m.Items, func(item models.ManifestItem) bool { return item.OCR == ocrUnavailable })
	if at < 0 {
		return false
	}
	for item, err := range repo.Manifest(ctx, models.GetManifestParams{Version: &request.Version, Path: &m.Items[at].Path}) {
		return err == nil && item.OCR != ocrUnavailable
	}
	return false
}

// collect keeps one item for each file that the checkout has, even if the server sends others or repeats one.
func collect(list iter.Seq2[models.ManifestItem, error], hasFile func(path string) bool) (items []models.ManifestItem, _ error) {
	seen := map[string]bool{}
	for item, err := range list {
		if err != nil {
			return nil, err
		}
		if hasFile(item.Path) && !seen[item.Path] {
			items = append(items, item)
			seen[item.Path] = true
		}
	}
	return items, nil
}

// replace deletes each text that next does not list as ready and unchanged, and then writes next as the manifest.
func (f *folder) replace(current, next manifest, found bool) error {
	ready := map[string]string{}
	for _, item := range next.Items {
		if hasText(item) {
			ready[item.Path] = item.SHA256 + item.TextSHA256
		}
	}
	var outdated []string
	for _, item := range current.Items {
		if hasText(item) && ready[item.Path] != item.SHA256+item.TextSHA256 {
			outdated = append(outdated, pathrule.TextPath(item.Path))
		}
	}
	if !found {
		// Nothing says which document, or which version of it, a text is from.
		for _, text := range f.intact {
			outdated = append(outdated, text.path)
		}
	}
	for _, path := range outdated {
		if err := f.remove(path); err != nil {
			return err
		}
	}
	if !found {
		// These make Git ignore the folder while ripgrep still searches it.
		for name, rule := range map[string]string{".gitignore": "*\n", ".ignore": "!*\n"} {
			if err := f.tree.Create(pathrule.ParsedDir+"/"+name, worktree.Regular, []byte(rule)); err != nil && !worktree.IsOccupied(err) {
				return err
			}
		}
	}
	data, err := next.encode()
	if err != nil {
		return err
	}
	return f.write(ManifestFile, data)
}

// encode puts each item on its own line, so that the manifest can be searched with grep.
func (m manifest) encode() ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\"extractor_version\":%d,\"items\":[\n", m.Extractor)
	lines := json.NewEncoder(&out)
	lines.SetEscapeHTML(false)
	for i, item := range m.Items {
		if i > 0 {
			out.Truncate(out.Len() - 1)
			out.WriteString(",\n")
		}
		if err := lines.Encode(item); err != nil {
			return nil, err
		}
	}
	out.WriteString("]}\n")
	return out.Bytes(), nil
}
