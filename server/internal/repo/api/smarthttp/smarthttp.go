// Package smarthttp speaks Git's smart HTTP protocol.
package smarthttp

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/httpx/intake"
	"bothy.example/bothy/server/internal/httpx/keepalive"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/read"
	"bothy.example/bothy/server/internal/repo/write"
)

const (
	uploadPack  = "git-upload-pack"
	receivePack = "git-receive-pack"

	pushCapabilities = "report-status delete-refs side-band-64k atomic ofs-delta push-options object-format=sha1 agent=bothy"
	// maxFetchRequest is room for a partial clone that asks for 200,000 files at once.
	maxFetchRequest = 16 << 20
)

// protocolHeader matches the values of Git-Protocol that are safe to pass to Git in its environment.
var protocolHeader = regexp.MustCompile(`^[-0-9A-Za-z=:._]{0,200}$`)

// Server answers the three requests of the protocol. Each method returns an error
// for its caller to send, unless the protocol has its own way to report it.
type Server struct {
	Reads  *read.Service
	Writes *write.Service
	// KeepAlive is the interval of keepalives. Zero means the default.
	KeepAlive time.Duration
}

// Discover answers GET info/refs.
func (s Server) Discover(w http.ResponseWriter, r *http.Request, grant access.Grant) error {
	service := r.URL.Query().Get("service")
	var preface strings.Builder
	lines := pktline.NewEncoder(&preface)
	_ = lines.EncodeString("# service="+service+"\n", pktline.FlushString)
	switch service {
	case uploadPack:
		if strings.Contains(protocol(r), "version=2") {
			preface.Reset()
		}
		return s.answer(r, newReply(w, r, service+"-advertisement", preface.String()), func(refs io.Writer) error {
			return s.Reads.Fetch(r.Context(), grant, repo.Fetch{Protocol: protocol(r), Reply: refs})
		})
	case receivePack:
		if err := grant.CheckWrite(); err != nil {
			return err
		}
		return s.answer(r, newReply(w, r, service+"-advertisement", preface.String()), func(refs io.Writer) error {
			reader, err := s.Reads.Open(r.Context(), grant, read.Page{})
			if err != nil {
				return err
			}
			defer reader.Close()
			return pktline.NewEncoder(refs).EncodeString(fmt.Sprintf("%s %s\x00%s\n", reader.State().Commit, gitstore.Branch, pushCapabilities), pktline.FlushString)
		})
	}
	return problem.New(problem.Forbidden, "only Git's smart protocol is served").WithHint("Use Git 1.6.6 or later.")
}

// Fetch answers POST git-upload-pack.
func (s Server) Fetch(w http.ResponseWriter, r *http.Request, grant access.Grant) error {
	body, err := decoded(r)
	if err != nil {
		return err
	}
	// Go's server drops what is unread of a request once the reply starts, so it is read first.
	var request intake.Spool
	defer request.Close()
	if size, err := request.Fill(body, maxFetchRequest); err != nil {
		return err
	} else if size > maxFetchRequest {
		return problem.New(problem.TooLarge, "the fetch request is larger than %d MiB", maxFetchRequest>>20).WithHint("Fetch fewer objects at once.")
	}
	return s.answer(r, newReply(w, r, uploadPack+"-result", ""), func(result io.Writer) error {
		err := s.Reads.Fetch(r.Context(), grant, repo.Fetch{Protocol: protocol(r), Request: request.Reader, Reply: result})
		if missing, ok := errors.AsType[*gitstore.UnreachableError](err); ok {
			return pktline.NewEncoder(result).Encodef("ERR %v. If history has been compacted, clone again.\n", missing)
		}
		if refused, ok := errors.AsType[*gitstore.GitError](err); ok {
			return problem.New(problem.InvalidRequest, "Git could not serve the fetch").WithHint("Fetch again.").WithCause(refused)
		}
		return err
	})
}

// answer sends keepalives while work writes the response. If work fails after they have sent the
// status, the failure goes into the body, and Git shows it as the remote's error.
func (s Server) answer(r *http.Request, response *reply, work func(io.Writer) error) error {
	stop := keepalive.Start(s.KeepAlive, response.pad)
	defer stop()
	err := work(response)
	stop()
	if err != nil && response.onlyPadded() {
		failure := rest.LateProblem(r, err)
		err = pktline.NewEncoder(response).Encodef("ERR %s. %s\n", failure.Detail, failure.Hint)
	}
	if err != nil {
		return err
	}
	return response.end()
}

func protocol(r *http.Request) string {
	if value := r.Header.Get("Git-Protocol"); protocolHeader.MatchString(value) {
		return value
	}
	return ""
}

func decoded(r *http.Request) (io.Reader, error) {
	if !strings.HasSuffix(r.Header.Get("Content-Encoding"), "gzip") {
		return r.Body, nil
	}
	body, err := gzip.NewReader(r.Body)
	if err != nil {
		return nil, malformed(err)
	}
	return body, nil
}

func malformed(cause error) error {
	return problem.New(problem.InvalidRequest, "the request is not in Git's protocol, or was cut off: %v", cause).WithHint("Try again.")
}
