package purge

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"strings"
	"time"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/lfsstore"
)

// The reasons why a file stops a purge, or was not searched in full.
const (
	reasonMatch      = "match"
	reasonCopy       = "copy"
	reasonMayBeMoved = "may_be_moved"
	reasonPending    = "pending"
	reasonMissing    = "missing"
	reasonArchive    = "archive"
	reasonTruncated  = "truncated"
	reasonScans      = "unread_scans"
	reasonBinary     = "binary"
)

// verdict is what the search of one content found.
type verdict struct {
	// marks counts the matches that can be replaced.
	marks int
	// blocker and unread are reasons.
	blocker, unread string
	isText          bool
}

// contentKey has the extension too, which decides what is a document.
type contentKey struct {
	id        gitstore.ID
	extension string
}

func keyOf(filePath string, entry gitstore.Entry) contentKey {
	return contentKey{entry.ID, strings.ToLower(path.Ext(filePath))}
}

// open streams a file's real bytes.
func (s *survey) open(ctx context.Context, id gitstore.ID, info gitstore.BlobInfo) (io.ReadCloser, error) {
	if info.InLFS() {
		content, _, err := s.config.Blobs.Open(ctx, lfs.Key(s.repository.ID, info.Pointer.OID), 0)
		if err != nil {
			return nil, lfsstore.Outage(err)
		}
		return content, nil
	}
	content, err := s.objects.Blob(id)
	return io.NopCloser(bytes.NewReader(content)), err
}

// searchBytes looks at a file as it is stored.
func (s *survey) searchBytes(ctx context.Context, o occurrence) (found verdict, _ error) {
	stream, err := s.open(ctx, o.entry.ID, o.info)
	if errors.Is(err, blob.ErrNotFound) {
		return verdict{unread: reasonMissing}, nil
	} else if err != nil {
		return found, err
	}
	defer stream.Close()
	content := make([]byte, min(o.info.RealSize(), maxHeldBytes))
	if _, err := io.ReadFull(stream, content); err != nil {
		return found, lfsstore.Outage(err)
	}
	isWhole := o.info.RealSize() <= maxHeldBytes
	found.isText = !textcode.IsBinary(content) && !isArchive(content) && !bytes.HasPrefix(content, []byte("%PDF-"))
	if found.isText && isWhole {
		content, found.marks = s.texts.inFile(content)
	}
	matches := containsAny(content, s.texts.all)
	if !matches && !isWhole {
		if matches, err = anyFinds(io.MultiReader(bytes.NewReader(content[len(content)-8*maxTextBytes:]), stream), &finder{forms: s.texts.all}); err != nil {
			return found, lfsstore.Outage(err)
		}
	}
	if !matches && isArchive(content) {
		if matches, err = (&unpacker{s.texts, maxUnpackedBytes}).search(content, 1); err != nil {
			found.unread = reasonArchive
		}
	}
	if matches {
		found.blocker = reasonMatch
	}
	return found, nil
}

// awaitParsing has the workers parse those of some documents that they have not, and waits until a deadline.
func (s *survey) awaitParsing(ctx context.Context, documents []ledger.Document, deadline time.Time) error {
	event := ledger.Event{Repo: s.repository.ID, Project: s.grant.Repo.ProjectID}
	for _, document := range documents {
		stored, err := s.config.Artifacts.Reload(ctx, document.SHA256)
		if err != nil {
			return problem.Outage("the store of parsed text", err)
		}
		if stored.Unfinished() {
			event.Documents = append(event.Documents, document)
		}
	}
	if len(event.Documents) == 0 {
		return nil
	}
	// A document that is still unparsed afterwards stops the purge, whatever the cause.
	_ = s.config.Outbox.Enqueue(ctx, event)
	waiting, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for _, document := range event.Documents {
		_ = s.config.Artifacts.Await(waiting, document.SHA256, func(a artifact.Artifact) bool { return !a.Unfinished() })
	}
	return ctx.Err()
}

// searchParsed adds what a document's parsed text says to the verdict on its bytes.
func (s *survey) searchParsed(ctx context.Context, document ledger.Document, found verdict, isLate bool) (verdict, error) {
	parsed, err := s.config.Artifacts.Reload(ctx, document.SHA256)
	var text []byte
	if err == nil && parsed.Status == artifact.Ready && parsed.Metadata.Format != artifact.PlainText {
		text, err = s.parsedText(ctx, document.SHA256, parsed)
	}
	if err != nil {
		return found, problem.Outage("the store of parsed text", err)
	}
	_, exact := s.texts.narrow.replace(text)
	_, loose := spellings{forms: s.texts.loose, unit: 1}.replace(withoutSpace(text))
	matches := max(exact, loose)
	if s.texts.areIn(parsed.Metadata.Title + "\n" + parsed.Metadata.Author + "\n" + parsed.Reason) {
		matches = max(matches, 1)
	}
	// In a page, a match that its source spells out can be replaced there. Any other format may hold it again in an encoded form.
	isPage := parsed.Metadata.Format == "html"
	switch {
	case matches > 0 && (!isPage || matches > found.marks):
		found.blocker = reasonMatch
	case parsed.Unfinished() && !isLate:
		found.blocker = reasonPending
	case parsed.Unfinished():
		found.unread = reasonPending
	case found.unread != "" || parsed.Metadata.Format == artifact.PlainText:
	case parsed.HasUnreadScans():
		found.unread = reasonScans
	case parsed.Truncated:
		found.unread = reasonTruncated
	case parsed.Status == artifact.Encrypted || parsed.Status == artifact.Failed:
		found.unread = string(parsed.Status)
	case parsed.Status == artifact.Unsupported && !found.isText:
		found.unread = reasonBinary
	}
	return found, nil
}

func (s *survey) parsedText(ctx context.Context, hash string, parsed artifact.Artifact) ([]byte, error) {
	text, err := s.config.Artifacts.OpenText(ctx, hash, parsed)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return io.ReadAll(text)
}

// search gives each content that has none its verdict. Late files landed after the purge began, and are not waited for.
func (s *survey) search(ctx context.Context, all []occurrence, isLate bool) error {
	var keys []contentKey
	var documents []ledger.Document
	for _, o := range all {
		key := keyOf(o.path, o.entry)
		if _, known := s.verdicts[key]; known {
			continue
		}
		found, err := s.searchBytes(ctx, o)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		s.verdicts[key] = found
		if repo.IsDocument(o.path, o.entry, o.info) && found.blocker == "" && found.unread != reasonMissing {
			document, err := repo.Document(s.objects, o.path, o.entry, o.info)
			if err != nil {
				return err
			}
			// A worker may log the path.
			document.Path = s.texts.masked(document.Path)
			keys, documents = append(keys, key), append(documents, document)
		}
	}
	var err error
	if !isLate {
		err = s.awaitParsing(ctx, documents, time.Now().Add(s.config.ParsingPatience))
	}
	for i := 0; i < len(keys) && err == nil; i++ {
		s.verdicts[keys[i]], err = s.searchParsed(ctx, documents[i], s.verdicts[keys[i]], isLate)
	}
	return err
}
