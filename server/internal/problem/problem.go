// Package problem defines the errors that are shown to users. Each has a stable code, the cause,
// the next step, and the facts that a program needs. Any other error is reported as internal.
package problem

import (
	"errors"
	"fmt"
	"syscall"
	"time"

	"bothy.example/bothy/gen/models"
)

// Code is part of the API: programs branch on it.
type Code string

// Each code is described in the spec, under Problem.
const (
	InvalidRequest    Code = "invalid_request"
	Unauthorized      Code = "unauthorized"
	Forbidden         Code = "forbidden"
	NotFound          Code = "not_found"
	AlreadyExists     Code = "already_exists"
	StaleBase         Code = "stale_base"
	Conflict          Code = "conflict"
	BaseCompacted     Code = "base_compacted"
	HistoryChanged    Code = "history_changed"
	NotReady          Code = "not_ready"
	VersionCompacted  Code = "version_compacted"
	TooLarge          Code = "too_large"
	ContractViolation Code = "contract_violation"
	KeyReused         Code = "idempotency_key_reused"
	Overloaded        Code = "overloaded"
	NoModel           Code = "no_model"
	ModelFailed       Code = "model_failed"
	Internal          Code = "internal"
	Unavailable       Code = "unavailable"
	OutcomeUnknown    Code = "outcome_unknown"
)

// Error is a problem. Its exported fields are safe to show to the caller, but its cause is only for
// the log.
type Error struct {
	Code   Code
	Detail string
	Hint   string
	// RetryAfter is how long to wait before the same request may succeed.
	RetryAfter time.Duration
	// Facts holds the members of the reply other than status, code, detail and hint.
	Facts models.Problem

	cause error
}

// New describes a problem. The detail names its cause.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Outage reports that a store did not answer and that nothing was changed.
func Outage(store string, cause error) *Error {
	if errors.Is(cause, syscall.ENOSPC) {
		return DiskFull(cause)
	}
	return New(Unavailable, "%s is not answering", store).WithHint("Nothing was changed. Try again shortly.").WithCause(cause)
}

// DiskFull reports that a write was refused for lack of space. It asks for a long wait, so that clients show it instead of retrying.
func DiskFull(cause error) *Error {
	full := New(Unavailable, "the server's disk is too full for this write").
		WithHint("Nothing was changed, and reading still works. Tell whoever runs the server, and try again when there is space.").WithCause(cause)
	full.RetryAfter = time.Minute
	return full
}

// WithHint adds the next step, as a sentence.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// WithFacts adds what a program needs to react.
func (e *Error) WithFacts(facts models.Problem) *Error {
	e.Facts = facts
	return e
}

// WithCause adds an error that is logged and never sent.
func (e *Error) WithCause(cause error) *Error {
	e.cause = cause
	return e
}

func (e *Error) Error() string {
	if e.cause != nil {
		return e.Detail + ": " + e.cause.Error()
	}
	return e.Detail
}

func (e *Error) Unwrap() error { return e.cause }

// From returns the problem that err wraps. For any other error it returns an internal problem,
// whose detail reveals nothing about err.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return New(Internal, "the server failed").WithHint("Try again. The server's log has the cause.").WithCause(err)
}

// Is reports whether err is a problem with the code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }
