package control

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"bothy.example/bothy/server/internal/problem"
)

const maxActorName = 128

var (
	// These names appear in URLs and as folders, where the filesystem may ignore letter case.
	plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,62}$`)
	// Agents and runs are named by other systems, and appear in commits and terminals.
	actorName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._:@+/-]*$`)
)

// CheckName returns an error if name is not valid for a user, project, repository or cell. The
// error calls it a "what" name.
func CheckName(what, name string) error {
	if plainName.MatchString(name) && !strings.HasSuffix(name, ".git") {
		return nil
	}
	return problem.New(problem.InvalidRequest, "%s is not a valid %s name", quote(name), what).
		WithHint(`Use up to 63 lower-case letters (a-z), digits, ".", "_" and "-". Start with a letter or digit, and do not end in ".git".`)
}

func checkActorName(what, name string) error {
	if utf8.RuneCountInString(name) <= maxActorName && actorName.MatchString(name) {
		return nil
	}
	return problem.New(problem.InvalidRequest, "%s is not a valid %s name", quote(name), what).
		WithHint(`Use up to %d letters, digits and ". _ - : @ + /", with no spaces. Start with a letter or digit.`, maxActorName)
}

// quote quotes a client's text for an error message, and shortens it if it is long.
func quote(text string) string { return fmt.Sprintf("%.130q", text) }

// newID returns prefix followed by 80 random bits, in characters that suit any filesystem.
func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:16]) }
