// Package password hashes and checks passwords, and slows down guessing.
package password

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alexedwards/argon2id"
	"github.com/trustelem/zxcvbn/frequency"
	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/server/internal/problem"
)

const (
	minLength = 12
	// minDistinct refuses passwords such as "abababababab".
	minDistinct = 5
	// hashPatience is how long a request waits for its turn to hash.
	hashPatience = 5 * time.Second
)

// Checker is safe for concurrent use.
type Checker struct {
	throttle *throttle
	// A hash takes 19 MiB and a core, so each of these lanes runs one at a time. Strangers have a lane of their own,
	// so that a flood of guesses does not hold up the people who have signed in before.
	strangers, known chan struct{}
}

// NewChecker returns a checker that has seen no guesses.
func NewChecker(now func() time.Time) *Checker {
	return &Checker{newThrottle(now), make(chan struct{}, 1), make(chan struct{}, 1)}
}

// Guesser is where a password came from.
type Guesser struct {
	// Address is the network address of the request.
	Address string
	// Device is the result of NewDevice that the browser was given earlier, if any.
	Device string
	// SignedIn is set if the request also had a token or a session of the same user.
	SignedIn bool
}

// normalize gives a password the same bytes whichever keyboard it is typed on, or wherever it is pasted from.
func normalize(password string) string { return norm.NFC.String(strings.TrimSpace(password)) }

// Hash refuses a password that is easy to guess, and otherwise returns its Argon2id hash in the usual text form.
func (c *Checker) Hash(ctx context.Context, user, password string) (hash string, err error) {
	password = normalize(password)
	if err := checkStrength(user, password); err != nil {
		return "", err
	}
	err = inTurn(ctx, c.known, func() (err error) {
		hash, err = createHash(password)
		return err
	})
	return hash, err
}

func createHash(password string) (string, error) {
	return argon2id.CreateHash(password, &argon2id.Params{Memory: 19 << 10, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32})
}

func checkStrength(user, password string) error {
	const advice = "A few unrelated words make a good one."
	if utf8.RuneCountInString(password) < minLength {
		return problem.New(problem.InvalidRequest, "a password needs at least %d characters", minLength).WithHint(advice)
	}
	lower := strings.ToLower(password)
	word := strings.TrimRight(lower, "0123456789!?.@#$*_- ")
	distinct := slices.Compact(slices.Sorted(slices.Values([]rune(lower))))
	common := frequency.FrequencyLists["passwords"]
	if len(distinct) < minDistinct || word == "" || strings.ReplaceAll(word, user, "") == "" || slices.Contains(common, lower) || slices.Contains(common, word) {
		return problem.New(problem.InvalidRequest, "that password is too easy to guess").WithHint(advice)
	}
	return nil
}

// Matches reports whether a password is the one that made the user's hash. With an empty hash, as for a user who
// does not exist, it takes as long and is throttled alike. It fails without looking after too many wrong guesses.
func (c *Checker) Matches(ctx context.Context, user, hash, password string, from Guesser) (matches bool, _ error) {
	if !isDevice(hash, from.Device) {
		from.Device = ""
	}
	lane := c.strangers
	if from.SignedIn || from.Device != "" {
		lane = c.known
	}
	// The guess is counted first, so that many at once cannot all pass.
	refund, err := c.throttle.count(user, hash, from)
	if err != nil {
		return false, err
	}
	err = inTurn(ctx, lane, func() (err error) {
		if hash == "" {
			_, err = createHash(password)
		} else {
			matches, err = argon2id.ComparePasswordAndHash(normalize(password), hash)
		}
		return err
	})
	if matches || err != nil {
		refund()
	}
	return matches, err
}

func inTurn(ctx context.Context, lane chan struct{}, work func() error) error {
	ctx, cancel := context.WithTimeout(ctx, hashPatience)
	defer cancel()
	select {
	case lane <- struct{}{}:
		defer func() { <-lane }()
		return work()
	case <-ctx.Done():
		busy := problem.New(problem.Overloaded, "too many passwords are waiting to be checked").WithHint("Try again shortly.")
		busy.RetryAfter = hashPatience
		return busy
	}
}

// NewDevice returns a mark for a browser that has given the right password. It signs nobody in, but gives that browser an
// allowance of guesses of its own. The hash's random salt makes it a key, which changes with the password.
func NewDevice(hash string) string { return signDevice(hash, rand.Text()) }

func signDevice(hash, id string) string {
	mac := hmac.New(sha256.New, []byte(hash))
	mac.Write([]byte(id))
	return id + "." + hex.EncodeToString(mac.Sum(nil)[:16])
}

func isDevice(hash, device string) bool {
	id, _, _ := strings.Cut(device, ".")
	return hash != "" && hmac.Equal([]byte(signDevice(hash, id)), []byte(device))
}
