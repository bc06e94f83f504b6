package shell

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"syscall"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

// The exit statuses. Programs branch on them.
const (
	StatusDone = iota
	StatusFailed
	StatusUsage
	StatusConflict
	StatusRefused
	StatusNotAllowed
	StatusUnreachable
	StatusOutcomeUnknown
)

// Failure is an error that says how the command ends. Errors of the SDK need no wrapping.
type Failure struct {
	Status int
	// Code is stable, as a problem's is.
	Code string
	// Detail is the cause, and Hint the next step, as a sentence.
	Detail, Hint string
	// Lines are printed between the detail and the hint, for example one for each path. JSON output leaves them out.
	Lines []string
	// Facts are further members of the JSON.
	Facts map[string]any
}

func (f *Failure) Error() string { return f.Detail }

// WithHint sets the next step.
func (f *Failure) WithHint(format string, args ...any) *Failure {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// Failf returns a failure with exit status 1.
func Failf(format string, args ...any) *Failure {
	return &Failure{Status: StatusFailed, Code: "failed", Detail: fmt.Sprintf(format, args...)}
}

// Usagef returns a failure of the command line itself.
func Usagef(format string, args ...any) *Failure {
	return &Failure{Status: StatusUsage, Code: phrase.CodeUsage, Detail: fmt.Sprintf(format, args...)}
}

// Explain turns any error into a Failure, and is the only place that chooses exit statuses. A
// command that has a better hint sets it on the result, and returns that.
func Explain(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	failure := Failf("%v", err)
	if unknown, ok := errors.AsType[*bothy.OutcomeUnknownError](err); ok {
		failure.Status = StatusOutcomeUnknown
		failure.Code = "outcome_unknown"
		failure.Facts = map[string]any{"host": unknown.Host}
		return failure.WithHint("Running the command again is safe.")
	}
	if unreachable, ok := errors.AsType[*bothy.UnreachableError](err); ok {
		failure.Status = StatusUnreachable
		failure.Code = "unreachable"
		failure.Facts = map[string]any{"host": unreachable.Host}
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
			return failure.WithHint("If the server has a private certificate authority, set SSL_CERT_FILE to its certificate.")
		}
		if unreachable.Hint != "" {
			return failure.WithHint("%s", unreachable.Hint)
		}
		return failure.WithHint("Check that the server is running, that BOTHY_URL names it, and that the network allows that host.")
	}
	if problem, ok := errors.AsType[*bothy.Problem](err); ok {
		failure.describe(phrase.Wording{Hint: commandHint, Fix: commandFix}.Apply(problem.Problem))
	} else if mistake, ok := errors.AsType[*phrase.Mistake](err); ok {
		failure.Code, failure.Hint = mistake.Code, mistake.Hint
		if mistake.Code == phrase.CodeUsage {
			failure.Status = StatusUsage
		}
	} else if errors.Is(err, checkout.ErrNoCheckout) {
		failure.Code = "no_checkout"
		failure.Hint = "Make one with: bothy checkout PROJECT"
	} else if errors.Is(err, context.Canceled) {
		failure.Code = "interrupted"
		failure.Detail = "interrupted"
	} else if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		failure.Hint = "Nothing is lost. Free some space, then run the command again."
	}
	return failure
}

func (f *Failure) describe(problem models.Problem) {
	f.Status = statusOf(problem)
	f.Code = problem.Code
	f.Hint = problem.Hint
	f.Facts = map[string]any{}
	if len(problem.Users) > 0 {
		f.Facts["users"] = problem.Users
	}
	if len(problem.Agents) > 0 {
		f.Facts["agents"] = problem.Agents
	}
	if problem.Preview != nil {
		f.Facts["preview"] = problem.Preview
	}
	if problem.Missing != "" {
		f.Facts["missing"] = problem.Missing
	}
	if problem.Head != nil {
		f.Facts["head"] = problem.Head
	}
	if problem.OldestVersion > 0 {
		f.Facts["oldest_version"] = problem.OldestVersion
	}
	if len(problem.ChangedPaths) > 0 {
		f.Facts["changed_paths"] = problem.ChangedPaths
	}
	if len(problem.Conflicts) > 0 {
		f.Facts["conflicts"] = problem.Conflicts
		f.Detail = phrase.Count(len(problem.Conflicts), "conflict")
	}
	if len(problem.Violations) > 0 {
		f.Facts["violations"] = problem.Violations
	}
	f.Lines = phrase.ProblemLines(problem)
}

func statusOf(problem models.Problem) int {
	switch problem.Code {
	case bothy.CodeConflict, bothy.CodeStaleBase, bothy.CodeBaseCompacted:
		return StatusConflict
	case bothy.CodeContractViolation, bothy.CodeTooLarge:
		return StatusRefused
	case bothy.CodeUnavailable, bothy.CodeOverloaded:
		return StatusUnreachable
	}
	if problem.Status == http.StatusUnauthorized || problem.Status == http.StatusForbidden {
		return StatusNotAllowed
	}
	return StatusFailed
}

// Text returns the cause, the first lines and the hint.
func (f *Failure) Text() string {
	text := phrase.Safe(f.Detail) + "\n" + sample(f.Lines, phrase.Safe)
	if f.Hint != "" {
		text += "hint: " + phrase.Safe(f.Hint) + "\n"
	}
	return text
}

// Report prints how a command failed, and returns its exit status.
func (s *Shell) Report(err error) int {
	if err == nil {
		return StatusDone
	}
	failure := Explain(err)
	s.Notef("bothy: %s", failure.Text())
	members := map[string]any{"code": failure.Code, "detail": failure.Detail, "hint": failure.Hint, "exit_status": failure.Status}
	for name, fact := range failure.Facts {
		members[name] = fact
	}
	_ = s.Result(members, func() {}) // Standard error has it too.
	return failure.Status
}
