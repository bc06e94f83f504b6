package bothy

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"bothy.example/bothy/gen/models"
)

// The codes of a Problem. A newer server may send others.
const (
	CodeInvalidRequest    = "invalid_request"
	CodeUnauthorized      = "unauthorized"
	CodeForbidden         = "forbidden"
	CodeNotFound          = "not_found"
	CodeAlreadyExists     = "already_exists"
	CodeStaleBase         = "stale_base"
	CodeConflict          = "conflict"
	CodeBaseCompacted     = "base_compacted"
	CodeHistoryChanged    = "history_changed"
	CodeNotReady          = "not_ready"
	CodeVersionCompacted  = "version_compacted"
	CodeTooLarge          = "too_large"
	CodeContractViolation = "contract_violation"
	CodeKeyReused         = "idempotency_key_reused"
	CodeOverloaded        = "overloaded"
	CodeNoModel           = "no_model"
	CodeModelFailed       = "model_failed"
	CodeInternal          = "internal"
	CodeUnavailable       = "unavailable"

	codeOutcomeUnknown = "outcome_unknown"
)

// The remedies that a violation may name, so that a program can word the fix in its own terms. A newer server may send others.
const (
	RemedyAllowMassDelete = "allow_mass_delete"
	RemedyAllowSecret     = "allow_secret"
	RemedyRaiseLimit      = "raise_limit"
	RemedyStoreInLFS      = "store_in_lfs"
	RemedyTrackInLFS      = "track_in_lfs"
	RemedyUploadObject    = "upload_object"
)

// Problem is the server's refusal: a stable Code, the cause in Detail, the next step in
// Hint, and facts such as Conflicts and Violations.
type Problem struct {
	models.Problem
}

func (p *Problem) Error() string { return p.Detail }

// HasCode reports whether err is a Problem with the code.
func HasCode(err error, code string) bool {
	problem, ok := errors.AsType[*Problem](err)
	return ok && problem.Code == code
}

// UnreachableError says that no usable answer came from Host. Nothing was changed.
type UnreachableError struct {
	Host string
	Err  error
	// Hint is set if something at Host did answer, such as a proxy. It says what to change.
	Hint string
}

func (e *UnreachableError) Error() string {
	if e.Hint != "" {
		return fmt.Sprintf("%s: %v", e.Host, e.Err)
	}
	return fmt.Sprintf("cannot reach %s: %v", e.Host, e.Err)
}

func (e *UnreachableError) Unwrap() error { return e.Err }

// OutcomeUnknownError says that a write was sent and may have landed.
type OutcomeUnknownError struct {
	Host string
	// Key makes a resend take effect once: pass it to WithKey with the same request.
	// Writes to users, projects and tokens have none.
	Key string
	// Err is the last failure. Unwrap does not return it, because a caller could
	// mistake the refusal of a resend for a refusal of the write.
	Err error
}

func (e *OutcomeUnknownError) Error() string {
	return fmt.Sprintf("the write was sent to %s, but whether it landed is unknown: %v", e.Host, e.Err)
}

// refusal reads a failed reply, which may come from a load balancer or from some other server.
func refusal(reply *http.Response, host string) error {
	problem := &Problem{}
	if json.NewDecoder(io.LimitReader(reply.Body, maxReplyBytes)).Decode(problem) == nil && problem.Code != "" && problem.Status != 0 {
		return problem
	}
	return foreignReply(reply, host)
}

func retryAfter(reply *http.Response) time.Duration {
	value := reply.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if when, err := http.ParseTime(value); err == nil {
		return time.Until(when)
	}
	return 0
}
