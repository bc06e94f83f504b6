package control

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// secretPrefix lets secret scanners recognise a token.
const secretPrefix = "bothy_"

// Each token is on one holder's list, through which it is shown and revoked.
func userTokens(userID string) string     { return "user:" + userID }
func agentTokens(projectID string) string { return "agents:" + projectID }
func invitations(projectID string) string { return "invitations:" + projectID }
func cellTokens(cell string) string       { return "cell:" + cell }

// hashOf need not be slow, since a secret has 130 random bits.
func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// mint completes and stores a token of the user's. A zero lifetime never ends.
func (s *Service) mint(tx *catalog.Tx, user catalog.User, token catalog.Token, lifetime time.Duration) models.NewToken {
	secret := secretPrefix + strings.ToLower(rand.Text())
	token.Hash, token.UserID, token.User, token.CreatedAt = hashOf(secret), user.ID, user.Name, s.now()
	// The time in the id keeps lists in the order of creation.
	token.ID = "t" + strconv.FormatInt(token.CreatedAt.UnixMilli(), 36) + newID("")[:8]
	if lifetime > 0 {
		token.ExpiresAt = earlier(s.after(lifetime), token.ExpiresAt)
		tx.Expiries().Put(expiryKey(token), token.Hash)
	}
	tx.Tokens().Put(token.Hash, token)
	tx.HeldTokens(token.Holder).Put(token.ID, token.Hash)
	return models.NewToken{ID: token.ID, Token: secret, Run: token.Run, ExpiresAt: optional(token.ExpiresAt)}
}

// earlier takes a zero limit to mean none.
func earlier(moment, limit time.Time) time.Time {
	if !limit.IsZero() && limit.Before(moment) {
		return limit
	}
	return moment
}

func expiryKey(token catalog.Token) string {
	return catalog.Key(token.ExpiresAt.Format(time.RFC3339), token.ID)
}

func (s *Service) expired(token catalog.Token) bool {
	return !token.ExpiresAt.IsZero() && !s.now().Before(token.ExpiresAt)
}

func (s *Service) liveToken(tx *catalog.Tx, hash string, kinds ...catalog.TokenKind) (catalog.Token, error) {
	token, found := tx.Tokens().Get(hash)
	if !found || !slices.Contains(kinds, token.Kind) {
		return catalog.Token{}, unknownToken()
	}
	if s.expired(token) {
		return catalog.Token{}, problem.New(problem.Unauthorized, "the token expired at %s", token.ExpiresAt.Format(time.RFC3339)).WithHint("Ask for a new token.")
	}
	return token, nil
}

func unknownToken() error {
	return problem.New(problem.Unauthorized, "the token is unknown or was revoked").
		WithHint("Check that it is complete and from this server, or ask for a new one.")
}

func forget(tx *catalog.Tx, token catalog.Token) {
	tx.Tokens().Delete(token.Hash)
	tx.HeldTokens(token.Holder).Delete(token.ID)
	tx.Expiries().Delete(expiryKey(token))
}

// anyToken is the filter that leaves none out.
func anyToken(catalog.Token) bool { return true }

func forgetHeld(tx *catalog.Tx, holder string, matches func(catalog.Token) bool) {
	for _, hash := range tx.HeldTokens(holder).All() {
		if token, found := tx.Tokens().Get(hash); found && matches(token) {
			forget(tx, token)
		}
	}
}

func revoke(tx *catalog.Tx, holder, id string, visible func(catalog.Token) bool) error {
	hash, _ := tx.HeldTokens(holder).Get(id)
	token, found := tx.Tokens().Get(hash)
	if !found || !visible(token) {
		// The id is not repeated: it may be a secret pasted by mistake.
		return problem.New(problem.NotFound, "there is nothing of that id to revoke").WithHint("It may be revoked already. The list shows the ids.")
	}
	forget(tx, token)
	return nil
}

// listHeld leaves out what has expired, and sessions that ended with their token.
func listHeld[T any](s *Service, tx *catalog.Tx, holder string, paging Paging, visible func(catalog.Token) bool, show func(catalog.Token) T) (Page[T], error) {
	return list(tx.HeldTokens(holder), paging, func(_, hash string) (T, bool) {
		token, found := tx.Tokens().Get(hash)
		if found && token.Parent != "" {
			_, found = tx.Tokens().Get(token.Parent)
		}
		return show(token), found && !s.expired(token) && visible(token)
	})
}

func showToken(t catalog.Token) models.Token {
	return models.Token{
		ID: t.ID, User: t.User, Label: t.Label, Project: t.Project, Agent: t.Agent, Run: t.Run,
		ReadOnly: t.ReadOnly, WritePaths: t.WritePaths, CreatedAt: t.CreatedAt, ExpiresAt: optional(t.ExpiresAt),
	}
}
