package smarthttp

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/shellword"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/httpx/keepalive"
	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/write"
)

const (
	allowMassDelete = "allow-mass-delete"
	sideBand        = "side-band-64k"
	readAhead       = 64 << 10
)

// Push answers POST git-receive-pack.
func (s Server) Push(w http.ResponseWriter, r *http.Request, grant access.Grant) error {
	if err := grant.CheckWrite(); err != nil {
		return err
	}
	upload := &watchedBody{ReadCloser: r.Body}
	r.Body = upload
	body, err := decoded(r)
	if err != nil {
		return err
	}
	request, err := readPushRequest(body)
	if err != nil {
		return malformed(err)
	}
	response := newReply(w, r, receivePack+"-result", "")
	if len(request.commands) == 0 {
		// Before a large push, Git tries its credentials on an empty one.
		_, err := response.Write(nil)
		return err
	}
	stop := keepalive.Start(s.KeepAlive, func() {
		switch {
		case !upload.ended.Load():
			// A reply that starts now would end the upload.
		case request.has(sideBand):
			_, _ = io.WriteString(response, emptyBand)
		default:
			response.pad()
		}
	})
	defer stop()
	// Reading ahead finds the end of a small push, so that it gets keepalives while the repository is opened.
	pack := bufio.NewReaderSize(body, readAhead)
	_, _ = pack.Peek(readAhead) // The next read fails too.
	result, refusal := s.land(r.Context(), grant, request, pack)
	// Git reads no reply until it has sent everything.
	_, _ = io.CopyN(io.Discard, pack, gitstore.MaxPushBytes)
	stop()
	if refusal != nil {
		requestlog.Note(r.Context(), slog.String("code", string(problem.From(refusal).Code)), slog.String("error", refusal.Error()))
	}
	if err := report(response, request, result, refusal); err != nil {
		return err
	}
	return response.end()
}

// watchedBody lets another goroutine see whether all of a request has arrived.
type watchedBody struct {
	io.ReadCloser
	ended atomic.Bool
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF {
		b.ended.Store(true)
	}
	return n, err
}

func (s Server) land(ctx context.Context, grant access.Grant, request pushRequest, pack io.Reader) (models.WriteResult, error) {
	for _, c := range request.commands {
		if c.ref != gitstore.Branch || c.new.IsZero() || len(request.commands) > 1 {
			return models.WriteResult{}, contract.Refusal(models.Violation{Rule: "branch", Fix: "Push to it alone, with `git push origin HEAD:main`. Name a version with `bothy tag`.",
				Message: "a repository has one branch, main, which cannot be deleted, and takes no tags by push"})
		}
	}
	push := write.Push{Old: request.commands[0].old, New: request.commands[0].new, Pack: pack}
	for _, option := range request.options {
		if option != allowMassDelete {
			return models.WriteResult{}, problem.New(problem.InvalidRequest, "%.100q is no push option", option).WithHint("The only one is %s.", allowMassDelete)
		}
		push.AllowMassDelete = true
	}
	return s.Writes.Push(ctx, grant, push)
}

// report gives the verdict in the protocol's terms, after a message for the person pushing.
func report(w io.Writer, request pushRequest, result models.WriteResult, refusal error) error {
	var status bytes.Buffer
	lines := pktline.NewEncoder(&status)
	_ = lines.EncodeString("unpack ok\n")
	message := fmt.Sprintf("Landed as version %d.\n", result.Version)
	for _, c := range request.commands {
		if refusal == nil {
			_ = lines.Encodef("ok %s\n", c.ref)
		} else {
			_ = lines.Encodef("ng %s %s\n", c.ref, problem.From(refusal).Code)
		}
	}
	_ = lines.Flush()
	if refusal != nil {
		message = explain(problem.From(refusal))
	}
	if !request.has(sideBand) {
		_, err := status.WriteTo(w)
		return err
	}
	bands := sideband.NewMuxer(sideband.Sideband64k, w)
	if _, err := bands.WriteChannel(sideband.ProgressMessage, []byte(message)); err != nil {
		return err
	}
	if _, err := bands.Write(status.Bytes()); err != nil {
		return err
	}
	return pktline.NewEncoder(w).Flush()
}

// gitFix words the fix of a violation for someone who works with Git.
func gitFix(violation models.Violation) string {
	switch violation.Remedy {
	case contract.RemedyAllowMassDelete:
		return "If you mean it, run `git push -o " + allowMassDelete + "`."
	case contract.RemedyStoreInLFS:
		return fmt.Sprintf("Run `git lfs install && git lfs migrate import --include=%s`.", shellword.Quote(violation.Path))
	case contract.RemedyTrackInLFS:
		return fmt.Sprintf("Run `git lfs track --filename %s` and commit .gitattributes with it, or remove the line that exempts it.", shellword.Quote(violation.Path))
	case contract.RemedyUploadObject:
		return "Upload it first, with `git lfs push --all origin main`."
	}
	return violation.Fix
}

func explain(refusal *problem.Error) string {
	var text strings.Builder
	if len(refusal.Facts.Violations) == 0 {
		fmt.Fprintf(&text, "%s\n  %s\n", refusal.Detail, refusal.Hint)
	}
	for _, violation := range refusal.Facts.Violations {
		if violation.Commit != "" {
			fmt.Fprintf(&text, "commit %.8s: ", violation.Commit)
		}
		fmt.Fprintf(&text, "%s\n  %s\n", violation.Message, gitFix(violation))
	}
	// Git prints this as it is, and part of it comes from the pack.
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return unicode.ReplacementChar
		}
		return r
	}, text.String())
}
