package remotemcp

import (
	"errors"
	"net/http"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/oauth"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

// authenticate returns a client that has the request's bearer token, and what that token is. A cookie never
// counts. It asks the control plane on every request, so a revocation takes effect at once.
func (h handler) authenticate(r *http.Request) (*bothy.Client, models.Token, error) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") || strings.TrimSpace(secret) == "" {
		return nil, models.Token{}, problem.New(problem.Unauthorized, "the request has no token").WithHint(`Send one as "Authorization: Bearer TOKEN".`)
	}
	client, err := h.clientFor(r, h.Control.ViaMCP(strings.TrimSpace(secret)))
	if err != nil {
		return nil, models.Token{}, err
	}
	me, err := client.With(bothy.WithPatience(0)).Me(r.Context())
	if err != nil {
		return nil, models.Token{}, asProblem("the control plane", err)
	}
	return client, me.Token, nil
}

// asProblem passes on what one of this process's own routes answered.
func asProblem(source string, err error) error {
	if refusal, ok := errors.AsType[*bothy.Problem](err); ok {
		return problem.New(problem.Code(refusal.Code), "%s", refusal.Detail).WithHint("%s", refusal.Hint).WithFacts(models.Problem{Violations: refusal.Violations})
	} else if _, ok := errors.AsType[*bothy.OutcomeUnknownError](err); ok {
		return problem.New(problem.OutcomeUnknown, "it is not known whether the write landed").WithHint("Send it again, and it takes effect once.").WithCause(err)
	}
	return problem.Outage(source, err)
}

// refuse answers a request that authenticate did not accept.
func (h handler) refuse(w http.ResponseWriter, r *http.Request, err error) {
	if problem.Is(err, problem.Unauthorized) {
		w.Header().Set("WWW-Authenticate", oauth.Challenge(rest.BaseURL(r, h.PublicURL), r.Header.Get("Authorization") != ""))
	}
	rest.WriteProblem(w, r, err)
}
