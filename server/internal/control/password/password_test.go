package password

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/problem"
)

func TestEasyPasswordsAreRefused(t *testing.T) {
	for _, easy := range []string{"", "short words", "            x", "Password1234!", "123456789012", "abababababab", "margaret2026!", "margaretmargaret", "qwertyuiop123"} {
		_, err := NewChecker(time.Now).Hash(t.Context(), "margaret", easy)
		assert.True(t, problem.Is(err, problem.InvalidRequest), easy)
	}
}

func TestAPasswordMatchesHoweverItIsTyped(t *testing.T) {
	c := NewChecker(time.Now)
	hash, err := c.Hash(t.Context(), "mira", "caf\u00e9 by the 北 harbour ")
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(hash, "$argon2id$v=19$m=19456,t=2,p=1$"), hash)
	for typed, want := range map[string]bool{"cafe\u0301 by the 北 harbour": true, "cafe by the 北 harbour": false, "": false} {
		matches, err := c.Matches(t.Context(), "mira", hash, typed, Guesser{})
		require.NoError(t, err)
		assert.Equal(t, want, matches, typed)
	}
}

// guess makes wrong guesses until one is refused, and returns how many were not.
func guess(t *throttle, hash string, from Guesser) (allowed int) {
	for ; allowed < 1000; allowed++ {
		if _, err := t.count("mira", hash, from); err != nil {
			break
		}
	}
	return allowed
}

func TestGuessingIsSlowAndOneAddressLocksOutNoOther(t *testing.T) {
	for _, hash := range []string{"a hash", ""} {
		now := time.Now()
		throttle := newThrottle(func() time.Time { return now })
		assert.Equal(t, 10, guess(throttle, hash, Guesser{Address: "[2001:db8::1]:1"}))
		assert.Zero(t, guess(throttle, hash, Guesser{Address: "[2001:db8::2]:2"}))
		total := 0
		for range 24 * 60 {
			now = now.Add(time.Minute)
			total += guess(throttle, hash, Guesser{Address: "[2001:db8::1]:1"})
		}
		assert.Equal(t, 288, total)

		total = 0
		for i := range 200 {
			total += guess(throttle, hash, Guesser{Address: fmt.Sprintf("192.0.2.%d:1", i)})
		}
		assert.Equal(t, 49, total, "new addresses share what the first has left")
	}
}

func TestGuessesNeverLockOutABrowserThatSignedInBefore(t *testing.T) {
	const right = "seven otters rowing"
	c := NewChecker(time.Now)
	hash, err := c.Hash(t.Context(), "mira", right)
	require.NoError(t, err)
	for i := range 10 {
		guess(c.throttle, hash, Guesser{Address: fmt.Sprintf("192.0.2.%d:1", i)})
	}
	for _, device := range []string{"", "made.up", NewDevice("another user's hash")} {
		_, err := c.Matches(t.Context(), "mira", hash, right, Guesser{Device: device})
		assert.True(t, problem.Is(err, problem.Overloaded), device)
	}
	own := Guesser{Device: NewDevice(hash)}
	matches, err := c.Matches(t.Context(), "mira", hash, right, own)
	require.NoError(t, err)
	assert.True(t, matches)
	assert.Equal(t, 10, guess(c.throttle, hash, own), "a right password uses none of the allowance")
}
