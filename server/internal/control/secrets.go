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

// Each token is on one list (see catalog.Token.Holder), through which it is shown and revoked.
// These functions return the keys of the lists.
func userTokens(userID string) string     { return "user:" + userID }
func agentTokens(projectID string) string { return "agents:" + projectID }
func invitations(projectID string) string { return "invitations:" + projectID }
func cellTokens(cell string) string       { return "cell:" + cell }

// hashOf hashes a secret for storage. It need not be a slow hash, since a secret has 130 random
// bits.
func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// mint creates a secret for the user, fills in the rest of token and stores it. A zero
// lifetime means no end. An ExpiresAt that is already set caps the lifetime.
func (s *Service) mint(tx *catalog.Tx, user catalog.User, token catalog.Token, lifetime time.Duration) models.NewToken {
	return s.storeSecret(tx, newSecret(), user, token, lifetime)
}

func newSecret() string { return secretPrefix + strings.ToLower(rand.Text()) }

func (s *Service) storeSecret(tx *catalog.Tx, secret string, user catalog.User, token catalog.Token, lifetime time.Duration) models.NewToken {
	token.Hash = hashOf(secret)
	token.UserID = user.ID
	token.User = user.Name
	token.CreatedAt = s.now()
	// The time in the id keeps lists in the order of creation.
	token.ID = "t" + strconv.FormatInt(token.CreatedAt.UnixMilli(), 36) + newID("")[:8]
	if lifetime > 0 {
		token.ExpiresAt = earlier(s.expiryAfter(lifetime), token.ExpiresAt)
	}
	if !token.ExpiresAt.IsZero() {
		tx.Expiries().Put(expiryKey(token), token.Hash)
	}
	tx.Tokens().Put(token.Hash, token)
	tx.HeldTokens(token.Holder).Put(token.ID, token.Hash)
	for _, ancestor := range token.MintedBy {
		tx.HeldTokens(mintedTokens(ancestor)).Put(token.ID, token.Hash)
	}
	return models.NewToken{ID: token.ID, Token: secret, Run: token.Run, ExpiresAt: optional(token.ExpiresAt)}
}

// earlier returns the earlier of two times. A zero limit means that there is no limit.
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
	if s.expired(token) && token.SetUp {
		return catalog.Token{}, problem.New(problem.Unauthorized, "the token from admin.token was for setting up, and expired at %s", token.ExpiresAt.Format(time.RFC3339)).
			WithHint("Run `bothyd admin-token` on the server for one that lasts.")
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

func (s *Service) deleteToken(tx *catalog.Tx, token catalog.Token) {
	tx.Tokens().Delete(token.Hash)
	tx.HeldTokens(token.Holder).Delete(token.ID)
	tx.Expiries().Delete(expiryKey(token))
	s.deleteMinted(tx, token)
	tx.TokenUses().Delete(token.Hash)
	if slices.Contains([]catalog.TokenKind{catalog.UserToken, catalog.AgentToken, catalog.Session}, token.Kind) && !s.expired(token) {
		s.endCredentials(tx, token.ID)
	}
}

// anyToken is the filter that matches every token.
func anyToken(catalog.Token) bool { return true }

func (s *Service) deleteTokens(tx *catalog.Tx, holder string, matches func(catalog.Token) bool) {
	for _, hash := range tx.HeldTokens(holder).All() {
		if token, found := tx.Tokens().Get(hash); found && matches(token) {
			s.deleteToken(tx, token)
		}
	}
}

func (s *Service) revoke(tx *catalog.Tx, c Caller, holder, id string, visible func(catalog.Token) bool) error {
	hash, _ := tx.HeldTokens(holder).Get(id)
	token, found := tx.Tokens().Get(hash)
	if !found || !visible(token) {
		// The error does not quote the id, which may be a secret that was pasted by mistake.
		return problem.New(problem.NotFound, "there is nothing of that id to revoke").WithHint("It may be revoked already. The list shows the ids.")
	}
	s.deleteToken(tx, token)
	if token.First {
		s.deleteTokens(tx, holder, isFirstLink)
	}
	s.recordToken(tx, c, "revoke", token)
	return nil
}

// listTokens returns one page of a holder's tokens. It leaves out expired tokens, and sessions
// whose parent token was revoked.
func listTokens[T any](s *Service, tx *catalog.Tx, holder string, paging Paging, visible func(catalog.Token) bool, show func(catalog.Token) T) (Page[T], error) {
	return list(tx.HeldTokens(holder), paging, func(_, hash string) (none T, _ bool) {
		token, found := tx.Tokens().Get(hash)
		if found && token.Parent != "" {
			_, found = tx.Tokens().Get(token.Parent)
		}
		if !found || s.expired(token) || !visible(token) {
			return none, false
		}
		return show(token), true
	})
}

// showWithUse returns the function that shows a token in a list.
func (s *Service) showWithUse(tx *catalog.Tx) func(catalog.Token) models.Token {
	return func(token catalog.Token) models.Token {
		shown := showToken(token)
		shown.LastUsedAt = optional(s.lastUse(tx, token.Hash))
		return shown
	}
}

func showToken(t catalog.Token) models.Token {
	var mintedBy string
	if len(t.MintedBy) > 0 {
		mintedBy = t.MintedBy[len(t.MintedBy)-1]
	}
	return models.Token{
		ID: t.ID, User: t.User, Label: t.Label, Project: t.Project, Agent: t.Agent, Run: t.Run,
		ReadOnly: t.ReadOnly, WritePaths: t.WritePaths, ReadPaths: t.ReadPaths, MintedBy: mintedBy,
		CreatedAt: t.CreatedAt, ExpiresAt: optional(t.ExpiresAt),
	}
}
