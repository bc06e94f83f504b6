package control

import (
	"cmp"
	"context"
	"strings"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

const (
	agentTokenLifetime = 8 * time.Hour
	// maxWritePathBytes keeps a credential within the 8 KiB that load balancers allow for a header.
	maxWritePathBytes = 4096
)

// CreateAgentToken delegates part of the caller's rights in one project.
func (s *Service) CreateAgentToken(ctx context.Context, c Caller, name string, request models.CreateAgentTokenRequest) (models.NewToken, error) {
	return update(ctx, s, func(tx *catalog.Tx) (none models.NewToken, _ error) {
		project, err := c.memberProject(tx, name)
		if err != nil {
			return none, err
		}
		run := cmp.Or(request.Run, "run-"+newID("")[:10])
		if err := cmp.Or(checkActorName("agent", request.Agent), checkActorName("run", run)); err != nil {
			return none, err
		}
		paths, err := writePaths(tx, project, request)
		if err != nil {
			return none, err
		}
		made := s.mint(tx, c.user, catalog.Token{
			Kind: catalog.AgentToken, Holder: agentTokens(project.ID), ProjectID: project.ID, Project: project.Name,
			Agent: request.Agent, Run: run, ReadOnly: request.ReadOnly || project.role == catalog.Reader, WritePaths: paths,
			ExpiresAt: c.limit(),
		}, cmp.Or(time.Duration(request.TTLSeconds)*time.Second, agentTokenLifetime))
		return s.recordNew(tx, c, made), nil
	})
}

// writePaths validates the write paths of a request, and returns them without trailing slashes.
func writePaths(tx *catalog.Tx, project projectAccess, request models.CreateAgentTokenRequest) ([]string, error) {
	switch {
	case len(request.WritePaths) == 0:
		return nil, nil
	case project.role == catalog.Reader:
		return nil, problem.New(problem.Forbidden, "you may only read %s, and so may your agents", project.Name).WithHint("Leave out the write paths.")
	case request.ReadOnly:
		return nil, problem.New(problem.InvalidRequest, "a read-only token cannot have write paths").WithHint("Leave out one of the two.")
	case len(strings.Join(request.WritePaths, "")) > maxWritePathBytes:
		return nil, problem.New(problem.InvalidRequest, "the write paths are longer than %d bytes together", maxWritePathBytes).WithHint("Name fewer, wider folders.")
	}
	var paths []string
	for _, path := range request.WritePaths {
		path = strings.TrimRight(path, "/")
		if fault := writePathFault(tx, project, path); fault != "" {
			return nil, problem.New(problem.InvalidRequest, "the write path %s %s", quote(path), fault).
				WithHint(`Write REPO or REPO/FOLDER, such as "%s/notes".`, firstRepo)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// writePathFault returns what is wrong with a write path, as the end of a sentence, or "" if it is
// valid.
func writePathFault(tx *catalog.Tx, project projectAccess, path string) string {
	repo, folder, narrowed := strings.Cut(path, "/")
	if _, found := tx.Repos(project.ID).Get(repo); !found {
		return "does not start with a repository of " + project.Name
	}
	if strings.Contains(folder, "*") {
		return "is a pattern, but a folder already covers all that is below it"
	}
	if err := pathrule.Check(folder); narrowed && err != nil {
		return err.Error()
	}
	return ""
}

// writableFolders applies a token's write paths to one repository. If the result is writable and
// has no folders, the whole repository may be written.
func writableFolders(paths []string, repo string) (folders []string, writable bool) {
	for _, path := range paths {
		if path == repo {
			return nil, true
		}
		if folder, ok := strings.CutPrefix(path, repo+"/"); ok {
			folders = append(folders, folder)
		}
	}
	return folders, len(paths) == 0 || len(folders) > 0
}

// ListAgentTokens lists the caller's agent tokens or, for an owner, everyone's. If run is not
// empty, it lists only the tokens of that run.
func (s *Service) ListAgentTokens(ctx context.Context, c Caller, name, run string, paging Paging) (Page[models.Token], error) {
	return view(ctx, s, func(tx *catalog.Tx) (Page[models.Token], error) {
		project, err := s.projectOfTokens(tx, c, name)
		if err != nil {
			return Page[models.Token]{}, err
		}
		return listTokens(s, tx, agentTokens(project.ID), paging, func(token catalog.Token) bool {
			return c.canManageToken(project, token) && (run == "" || token.Run == run)
		}, s.showWithUse(tx))
	})
}

// RevokeAgentToken revokes one of the tokens that ListAgentTokens shows to the caller.
func (s *Service) RevokeAgentToken(ctx context.Context, c Caller, name, id string) error {
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		project, err := s.projectOfTokens(tx, c, name)
		if err != nil {
			return err
		}
		return s.revoke(tx, c, agentTokens(project.ID), id, func(token catalog.Token) bool { return c.canManageToken(project, token) })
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
