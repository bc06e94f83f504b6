package phrase

import (
	"cmp"
	"fmt"
	"slices"

	"bothy.example/bothy/gen/models"
)

// CodeUsage is the code of a Mistake in a command's or a tool's arguments.
const CodeUsage = "usage"

// Mistake is a refusal that a client makes by itself, with the same parts as the server's.
type Mistake struct{ Code, Detail, Hint string }

func (m *Mistake) Error() string { return m.Detail }

// Mistakef returns a Mistake with no hint.
func Mistakef(code, format string, args ...any) *Mistake {
	return &Mistake{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// WithHint sets the next step.
func (m *Mistake) WithHint(format string, args ...any) *Mistake {
	m.Hint = fmt.Sprintf(format, args...)
	return m
}

// Wording puts the next step after a refusal into the terms of one kind of caller. The server speaks only
// of the API. Both functions decide by a problem's facts, never by its prose, and return "" to keep the server's words.
type Wording struct {
	Hint func(models.Problem) string
	Fix  func(models.Violation) string
}

// Apply returns a copy of the problem, with its hint and its fixes reworded.
func (w Wording) Apply(problem models.Problem) models.Problem {
	if problem.SeeSpec {
		problem.Hint = "" // The server's hint is for those who write requests themselves.
	}
	problem.Violations = slices.Clone(problem.Violations)
	for i, violation := range problem.Violations {
		fix := w.Fix(violation)
		problem.Violations[i].Fix = cmp.Or(fix, violation.Fix)
		if i == 0 {
			problem.Hint = cmp.Or(fix, problem.Hint)
		}
	}
	problem.Hint = cmp.Or(w.Hint(problem), problem.Hint)
	return problem
}

// ProblemLines describes each conflict and violation, to go between a problem's detail and its hint.
func ProblemLines(problem models.Problem) (lines []string) {
	for _, conflict := range problem.Conflicts {
		lines = append(lines, ConflictLine(conflict))
	}
	for _, violation := range problem.Violations {
		if len(problem.Violations) == 1 && problem.Detail == violation.Message && violation.Fix == problem.Hint {
			break // The detail and the hint say it all.
		}
		line := violation.Message
		if violation.Fix != problem.Hint {
			line += ". " + violation.Fix
		}
		lines = append(lines, line)
	}
	return lines
}
