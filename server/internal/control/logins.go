package control

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"strconv"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

// A login gives a program a token once a person has typed the program's code into a signed-in browser. The code is
// derived from a secret that only the program has. So nothing is stored before the approval, and strangers cannot fill the catalog.

const (
	loginLifetime = 10 * time.Minute
	// A code is this many characters of the secret's hash, and then two that catch a typing mistake.
	loginCodeDigits = 10
	// codeAlphabet leaves out I, L, O and U, which are easily misread.
	codeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
)

func codeDigits(of string, count int) string {
	sum := sha256.Sum256([]byte(of))
	return base32.NewEncoding(codeAlphabet).EncodeToString(sum[:])[:count]
}

func withCheckDigits(digits string) string { return digits + codeDigits(digits, 2) }

func loginCode(secret string) string { return withCheckDigits(codeDigits(secret, loginCodeDigits)) }

// approvalOf is the secret under which the approval of a code is stored.
func approvalOf(code string) string { return "login " + code }

// BeginLogin returns a new login. The expiry is part of its secret, so that nobody can work out secrets for codes in advance.
func (s *Service) BeginLogin() models.PendingLogin {
	expires := s.expiryAfter(loginLifetime)
	secret := strconv.FormatInt(expires.Unix(), 10) + "." + newSecret()
	code := loginCode(secret)
	return models.PendingLogin{Secret: secret, Code: code[:4] + "-" + code[4:8] + "-" + code[8:], ExpiresAt: expires}
}

// ApproveLogin lets the program that shows a code collect a token of the caller's.
func (s *Service) ApproveLogin(ctx context.Context, c Caller, typed string) error {
	if err := c.checkNotAgent(); err != nil {
		return err
	}
	code := strings.NewReplacer("-", "", "O", "0", "I", "1", "L", "1").Replace(strings.ToUpper(strings.Join(strings.Fields(typed), "")))
	if len(code) < loginCodeDigits || code != withCheckDigits(code[:loginCodeDigits]) {
		return problem.New(problem.InvalidRequest, "that is not the code of a login").WithHint("Compare it with the one in your terminal.")
	}
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		if _, approved := tx.Tokens().Get(hashOf(approvalOf(code))); approved {
			return problem.New(problem.Conflict, "that code has already been approved").WithHint("Run bothy login again for a new one.")
		}
		s.storeSecret(tx, approvalOf(code), c.user, catalog.Token{
			Kind: catalog.Approval, Holder: userTokens(c.user.ID), Label: "approved login", ExpiresAt: c.limit(), Limit: c.limit(),
		}, loginLifetime)
		return nil
	})
}

// CollectLogin returns a new token once the login is approved, and nil until then.
func (s *Service) CollectLogin(ctx context.Context, request models.CollectLoginRequest) (*models.NewToken, error) {
	prefix, _, _ := strings.Cut(request.Secret, ".")
	expires, _ := strconv.ParseInt(prefix, 10, 64) // Anything else counts as long expired.
	if left := time.Unix(expires, 0).Sub(s.now()); left <= 0 || left > loginLifetime+clockSlack {
		return nil, problem.New(problem.Unauthorized, "the login was not approved in time").WithHint("Start it again.")
	}
	if err := checkLabel(request.Label); err != nil {
		return nil, err
	}
	findApproval := func(tx *catalog.Tx) (catalog.Token, error) {
		approval, _ := s.liveToken(tx, hashOf(approvalOf(loginCode(request.Secret))), catalog.Approval)
		return approval, nil
	}
	// Look in a read first, so that polling never waits in the queue of catalog writes.
	if approval, err := view(ctx, s, findApproval); approval.ID == "" {
		return nil, err
	}
	return update(ctx, s, func(tx *catalog.Tx) (*models.NewToken, error) {
		approval, _ := findApproval(tx)
		user, ok := creatorOf(tx, approval)
		if !ok {
			return nil, nil
		}
		s.deleteToken(tx, approval)
		token := s.mintUserToken(tx, user, cmp.Or(request.Label, "login"), 0, approval.Limit)
		return new(s.recordNew(tx, Caller{user: user}, token)), nil
	})
}
