package control

import (
	"slices"
	"strings"

	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

const (
	// maxMintDepth is how many agent tokens may lie between a sub-agent's token and its user.
	maxMintDepth = 4
	// maxMinted stops one agent from filling the catalog.
	maxMinted = 1000
)

// mintedTokens is the list of all the tokens that descend from an agent token. They are on their project's list too.
func mintedTokens(tokenID string) string { return "minted:" + tokenID }

// runFor returns the run of a token that the caller makes. A sub-agent's is its parent's, or begins with that,
// so that an agent can neither pass its work off as another run's nor hide where it came from.
func (c Caller) runFor(wanted string) string {
	switch own := c.token.Run; {
	case !c.isAgent() && wanted == "":
		return "run-" + newID("")[:10]
	case !c.isAgent(), strings.HasPrefix(wanted+"/", own+"/"):
		return wanted
	case wanted == "":
		return own
	default:
		return own + "/" + wanted
	}
}

// ancestry returns the MintedBy of a token that the caller makes, if the caller may make another.
func (s *Service) ancestry(tx *catalog.Tx, c Caller) ([]string, error) {
	if !c.isAgent() {
		return nil, nil
	}
	// The caller was authenticated in an earlier transaction, and a revocation since then has not seen the new token.
	if _, err := s.liveToken(tx, c.token.Hash, catalog.AgentToken); err != nil {
		return nil, err
	}
	ancestors := append(slices.Clone(c.token.MintedBy), c.token.ID)
	if len(ancestors) > maxMintDepth {
		return nil, problem.New(problem.Forbidden, "sub-agents' tokens may be %d levels deep, and this one is at the last", maxMintDepth).WithHint("Have an agent higher up make the token.")
	}
	family := mintedTokens(ancestors[0])
	count := 0
	for range tx.HeldTokens(family).All() {
		count++
	}
	if count >= maxMinted {
		count = 0
		s.deleteTokens(tx, family, func(token catalog.Token) bool {
			if !s.expired(token) {
				count++
			}
			return s.expired(token)
		})
	}
	if count >= maxMinted {
		return nil, problem.New(problem.Forbidden, "an agent's token and those made with it may have %d sub-agents' tokens at once", maxMinted).WithHint("Revoke those that are done.")
	}
	return ancestors, nil
}

// deleteMinted ends the tokens that descend from one which is being deleted, and takes it off its ancestors' lists.
func (s *Service) deleteMinted(tx *catalog.Tx, token catalog.Token) {
	for _, ancestor := range token.MintedBy {
		tx.HeldTokens(mintedTokens(ancestor)).Delete(token.ID)
	}
	if token.Kind == catalog.AgentToken {
		s.deleteTokens(tx, mintedTokens(token.ID), anyToken)
		s.deleteTokens(tx, oauthTokens(token.ID), anyToken)
	}
}

// agentTokenList returns the list through which the caller sees and revokes agent tokens. An agent has only its sub-agents'.
func (s *Service) agentTokenList(tx *catalog.Tx, c Caller, nameOrID string) (project projectAccess, holder string, err error) {
	if c.isAgent() {
		project, err = c.visibleProject(tx, nameOrID)
		return project, mintedTokens(c.token.ID), err
	}
	project, err = s.projectOfTokens(tx, c, nameOrID)
	return project, agentTokens(project.ID), err
}
