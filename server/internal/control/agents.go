package control

import (
	"cmp"
	"context"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

const agentTokenLifetime = 8 * time.Hour

// CreateAgentToken delegates part of the caller's rights in one project. An agent's token makes one that ends with it.
func (s *Service) CreateAgentToken(ctx context.Context, c Caller, name string, request models.CreateAgentTokenRequest) (models.NewToken, error) {
	return update(ctx, s, func(tx *catalog.Tx) (models.NewToken, error) { return s.createAgentToken(tx, c, name, "", request) })
}

func (s *Service) createAgentToken(tx *catalog.Tx, c Caller, name, label string, request models.CreateAgentTokenRequest) (none models.NewToken, _ error) {
	project, err := c.visibleProject(tx, name)
	if err != nil {
		return none, err
	}
	token := catalog.Token{
		Kind: catalog.AgentToken, Holder: agentTokens(project.ID), ProjectID: project.ID, Project: project.Name,
		Agent: request.Agent, Run: c.runFor(request.Run), ExpiresAt: c.limit(), Label: label,
	}
	if err := cmp.Or(checkActorName("agent", token.Agent), checkActorName("run", token.Run), c.delegate(tx, project, request, &token)); err != nil {
		return none, err
	}
	token.MintedBy, err = s.ancestry(tx, c)
	if err != nil {
		return none, err
	}
	made := s.mint(tx, c.user, token, cmp.Or(time.Duration(request.TTLSeconds)*time.Second, agentTokenLifetime))
	return s.recordNew(tx, c, made), nil
}

// delegate gives a new token the rights that a request asks for, which must be among the caller's.
// Where the request sets no limit, the token has that of the caller's own token.
func (c Caller) delegate(tx *catalog.Tx, project projectAccess, request models.CreateAgentTokenRequest, token *catalog.Token) error {
	mayWrite, readable := project.role != catalog.Reader && !c.token.ReadOnly, c.readReach(tx, project.ID)
	switch {
	case len(request.WritePaths) == 0:
	case !mayWrite:
		return problem.New(problem.Forbidden, "you may only read %s, and so may your agents", project.Name).WithHint("Leave out the write paths.")
	case request.ReadOnly:
		return problem.New(problem.InvalidRequest, "a read-only token cannot have write paths").WithHint("Leave out one of the two.")
	case pathBytes(request.WritePaths) > maxPathBytes:
		return tooManyPathBytes()
	}
	readPaths, err := checkReadPaths(tx, project.Project, request.ReadPaths, readable)
	if err != nil {
		return err
	}
	writePaths, err := checkPaths(tx, project.Project, "write", request.WritePaths, readable.and(c.token.WritePaths))
	if err != nil {
		return err
	}
	for _, path := range writePaths {
		if !readable.and(readPaths).covers(path) {
			return problem.New(problem.InvalidRequest, "the write path %s is outside the read paths", quote(path)).WithHint("A token writes only what it can read. Make it a read path too.")
		}
	}
	token.ReadOnly, token.ReadPaths, token.WritePaths = request.ReadOnly || !mayWrite, readPaths, writePaths
	if len(readPaths) == 0 {
		token.ReadPaths = c.token.ReadPaths
	}
	if len(writePaths) == 0 && len(c.token.WritePaths) > 0 && !token.ReadOnly {
		// A token can read its own record, which must not name a folder that it cannot read.
		token.WritePaths = readable.and(readPaths).and(c.token.WritePaths).paths
		token.ReadOnly = len(token.WritePaths) == 0
	}
	if pathBytes(readable.and(readPaths).paths, token.WritePaths) > maxPathBytes {
		return tooManyPathBytes()
	}
	return nil
}

func tooManyPathBytes() error {
	return problem.New(problem.InvalidRequest, "the token's paths are longer than %d bytes together", maxPathBytes).WithHint("Name fewer, wider folders.")
}

// ListAgentTokens lists the caller's agent tokens or, for an owner, everyone's. An agent's are its sub-agents'.
// If run is not empty, it lists only the tokens of that run.
func (s *Service) ListAgentTokens(ctx context.Context, c Caller, name, run string, paging Paging) (Page[models.Token], error) {
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Token], error) {
		project, holder, err := s.agentTokenList(tx, c, name)
		if err != nil {
			return Page[models.Token]{}, err
		}
		return listTokens(s, tx, holder, paging, func(token catalog.Token) bool {
			return c.canManageToken(project, token) && (run == "" || token.Run == run)
		}, s.showWithUse(tx))
	})
}

// RevokeAgentToken revokes one of the tokens that ListAgentTokens shows to the caller.
func (s *Service) RevokeAgentToken(ctx context.Context, c Caller, name, id string) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		project, holder, err := s.agentTokenList(tx, c, name)
		if err != nil {
			return err
		}
		return s.revoke(tx, c, holder, id, func(token catalog.Token) bool { return c.canManageToken(project, token) })
	})
}

// projectOfTokens also takes the id of a deleted project, whose tokens would work again if it were undeleted.
func (s *Service) projectOfTokens(tx *catalog.Tx, c Caller, nameOrID string) (projectAccess, error) {
	if deleted, _ := tx.Projects().Get(nameOrID); s.canUndelete(deleted) && c.roleIn(tx, deleted.ID) != "" {
		return projectAccess{deleted, c.roleIn(tx, deleted.ID)}, c.checkNotAgent()
	}
	return c.memberProject(tx, nameOrID)
}

func (c Caller) canManageToken(project projectAccess, token catalog.Token) bool {
	return project.role == catalog.Owner || token.UserID == c.user.ID
}
