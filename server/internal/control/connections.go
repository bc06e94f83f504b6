package control

import (
	"context"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// A connection is an agent token whose own secret nobody has. Its application holds OAuth tokens that stand for it.

const (
	// AccessLifetime is how long an application may go without refreshing its access token.
	AccessLifetime = time.Hour
	codeLifetime   = 5 * time.Minute
	// oauthTokensKept bounds a connection's records. It is enough to recognise its last 20 refresh tokens.
	oauthTokensKept = 42
)

func oauthTokens(agentTokenID string) string { return "oauth:" + agentTokenID }

// NewSecret returns a secret for Connect or Exchange.
func NewSecret() string { return newSecret() }

// CheckMayConsent refuses a caller who is not a person.
func (c Caller) CheckMayConsent() error { return c.checkNotAgent() }

// Connect makes the agent that a person has consented to, and stores the code with which its application gets tokens.
func (s *Service) Connect(ctx context.Context, c Caller, consent models.ConsentRequest, label, code string, terms catalog.OAuth) error {
	if err := c.checkNotAgent(); err != nil {
		return err
	}
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		made, err := s.createAgentToken(tx, c, consent.Project, label, models.CreateAgentTokenRequest{
			Agent: consent.Agent, ReadOnly: consent.ReadOnly, ReadPaths: consent.ReadPaths, TTLSeconds: consent.TTLSeconds,
		})
		if err != nil {
			return err
		}
		agent, _ := tx.Tokens().Get(hashOf(made.Token))
		s.storeSecret(tx, code, c.user, standIn(agent, catalog.OAuthCode, terms), codeLifetime)
		return nil
	})
}

func standIn(agent catalog.Token, kind catalog.TokenKind, terms catalog.OAuth) catalog.Token {
	return catalog.Token{Kind: kind, Holder: oauthTokens(agent.ID), Parent: agent.Hash, ExpiresAt: agent.ExpiresAt, OAuth: terms}
}

// Terms returns what goes with a code or a refresh token, even if it has been exchanged.
func (s *Service) Terms(ctx context.Context, kind catalog.TokenKind, secret string) (catalog.OAuth, error) {
	return view(ctx, s, func(tx *catalog.Tx) (catalog.OAuth, error) {
		token, err := s.liveToken(tx, hashOf(secret), kind)
		return token.OAuth, err
	})
}

// Exchange spends a code or a refresh token, stores the next two tokens, and says how long the access token lasts.
// If the old one has been spent before, two parties have it, and so the connection is revoked.
func (s *Service) Exchange(ctx context.Context, old, access, refresh string) (time.Duration, error) {
	lifetime, err := update(ctx, s, func(tx *catalog.Tx) (time.Duration, error) {
		token, err := s.liveToken(tx, hashOf(old), catalog.OAuthCode, catalog.OAuthRefresh)
		if err != nil {
			return 0, err
		}
		agent, err := s.liveToken(tx, token.Parent, catalog.AgentToken)
		user, exists := creatorOf(tx, agent)
		if err != nil || !exists {
			return 0, unknownToken()
		}
		if token.OAuth.Spent {
			s.deleteToken(tx, agent)
			s.recordToken(tx, Caller{user: user, token: agent}, "revoke", agent)
			return 0, nil
		}
		token.OAuth.Spent = true
		tx.Tokens().Put(token.Hash, token)
		s.keepNewest(tx, token.Holder, oauthTokensKept-2)
		s.storeSecret(tx, refresh, user, standIn(agent, catalog.OAuthRefresh, catalog.OAuth{ClientID: token.OAuth.ClientID}), 0)
		made := s.storeSecret(tx, access, user, standIn(agent, catalog.OAuthAccess, catalog.OAuth{}), AccessLifetime)
		return min(max(made.ExpiresAt.Sub(s.now()), time.Second), AccessLifetime), nil
	})
	if err == nil && lifetime == 0 {
		err = problem.New(problem.Unauthorized, "the code or refresh token was used twice, so its connection has been revoked").WithHint("Connect again.")
	}
	return lifetime, err
}

// keepNewest deletes all but the newest tokens of a list.
func (s *Service) keepNewest(tx *catalog.Tx, holder string, count int) {
	var hashes []string
	for _, hash := range tx.HeldTokens(holder).All() {
		hashes = append(hashes, hash)
	}
	for _, hash := range hashes[:max(len(hashes)-count, 0)] {
		if token, found := tx.Tokens().Get(hash); found {
			s.deleteToken(tx, token)
		}
	}
}
