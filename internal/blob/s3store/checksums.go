package s3store

import (
	"context"
	"crypto/rand"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/semaphore"

	"bothy.example/bothy/internal/blob"
)

// verdict says whether the store refuses an upload whose bytes differ from the checksum that its
// link was signed for. It is the key of the empty object that records it for the whole cell.
//
// Records are only ever added, and ignored outranks enforced. Replicas that race to record a
// verdict therefore agree afterwards, without any conditional write.
type verdict string

const (
	enforced verdict = "checksums/enforced"
	ignored  verdict = "checksums/ignored"
	// undecided is never recorded. Like ignored, it leaves the checking to Verify.
	undecided verdict = ""

	// verdictLifetime bounds how long a process goes without noticing that the store has changed.
	verdictLifetime   = 10 * time.Minute
	undecidedLifetime = 10 * time.Second
)

// checksums is what this process remembers of the verdict.
type checksums struct {
	// turn guards the other fields. Unlike a mutex, it lets a caller give up.
	turn *semaphore.Weighted
	// recorded is what the bucket says, and seen is what this process's own probe found.
	recorded, seen verdict
	probed         bool
	until          time.Time
}

// recordedVerdict returns the cell's verdict, and probes the store only if there is none.
func (s *Store) recordedVerdict(ctx context.Context) (verdict, error) { return s.verdict(ctx, false) }

// confirmedVerdict returns enforced only if this process has seen it too, because the record may
// have been copied here, with the rest of the bucket, from another kind of store.
func (s *Store) confirmedVerdict(ctx context.Context) (verdict, error) { return s.verdict(ctx, true) }

func (s *Store) verdict(ctx context.Context, confirm bool) (verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	known := &s.checksums
	if err := known.turn.Acquire(ctx, 1); err != nil {
		return undecided, fmt.Errorf("wait for a trial upload to S3: %w", err)
	}
	defer known.turn.Release(1)
	if time.Now().After(known.until) {
		recorded, err := s.readVerdict(ctx)
		if err != nil {
			return undecided, err
		}
		known.recorded, known.probed, known.until = recorded, false, time.Now().Add(verdictLifetime)
	}
	if known.recorded == ignored || known.recorded == enforced && !confirm {
		return known.recorded, nil
	} else if known.probed {
		return known.seen, nil
	}
	seen, err := s.probe(ctx)
	if err != nil {
		return undecided, fmt.Errorf("try an upload link on S3: %w", err)
	}
	if seen == undecided {
		known.until = time.Now().Add(undecidedLifetime)
	} else if seen != known.recorded {
		if err := s.Put(ctx, string(seen), http.NoBody, blob.DigestOf(nil)); err != nil {
			return undecided, err
		}
		known.recorded = seen
	}
	known.seen, known.probed = seen, true
	return seen, nil
}

func (s *Store) readVerdict(ctx context.Context) (verdict, error) {
	for _, record := range []verdict{ignored, enforced} {
		if _, err := s.head(ctx, string(record)); !errors.Is(err, blob.ErrNotFound) {
			return record, err
		}
	}
	return undecided, nil
}

// probe sends the right bytes to an upload link, and then wrong ones.
func (s *Store) probe(ctx context.Context) (verdict, error) {
	key := stagingPrefix + "probe-" + rand.Text()
	input, _ := s.putInput(key, blob.DigestOf([]byte("right")))
	link, err := s3.NewPresignClient(s.client).PresignPutObject(ctx, input)
	if err != nil {
		return undecided, err
	}
	status, code, err := s.upload(ctx, link, "right")
	if err != nil {
		return undecided, err
	} else if status != http.StatusOK {
		return undecided, fmt.Errorf("it answered the right bytes with %d %s", status, code)
	}
	status, code, err = s.upload(ctx, link, "wrong")
	_ = s.Delete(ctx, key) // If this fails, SweepUploads removes the object later.
	switch {
	case status == http.StatusOK:
		return ignored, nil
	case status == http.StatusBadRequest && isAboutChecksum(code):
		return enforced, nil
	}
	return undecided, err
}

// isAboutChecksum tells codes such as BadDigest and XAmzContentChecksumMismatch from others that
// come with a 400, such as RequestTimeout and ExpiredToken.
func isAboutChecksum(code string) bool {
	return strings.Contains(code, "Digest") || strings.Contains(code, "Checksum") || strings.Contains(code, "SHA256")
}

// upload uses a link as a client does. It returns the reply's status, and its S3 error code if it has one.
func (s *Store) upload(ctx context.Context, link *v4.PresignedHTTPRequest, content string) (status int, code string, _ error) {
	request, err := http.NewRequestWithContext(ctx, link.Method, link.URL, strings.NewReader(content))
	if err != nil {
		return 0, "", errors.Unwrap(err) // The wrapper quotes the signed URL.
	}
	request.Header = link.SignedHeader
	reply, err := s.client.Options().HTTPClient.Do(request)
	if err != nil {
		return 0, "", errors.Unwrap(err)
	}
	defer reply.Body.Close()
	var refusal struct{ Code string }
	_ = xml.NewDecoder(io.LimitReader(reply.Body, 64<<10)).Decode(&refusal) // A proxy's page has no code.
	return reply.StatusCode, refusal.Code, nil
}
