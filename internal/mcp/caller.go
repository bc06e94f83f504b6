package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

const (
	// defaultRepo is the repository that every project is created with.
	defaultRepo = "files"
	namesShown  = 20
)

// caller is whoever calls the tools: the one client of `bothy mcp`, or the sender of one HTTP request.
type caller struct {
	client *bothy.Client
	// seen is nil over HTTP, where the next call may reach another replica, or come from another chat.
	seen *seen

	mu    sync.Mutex
	known *models.Token
	// usual is the repository of a call that names none, once that is known.
	usual *bothy.Repo
}

// repository is the one that a call works on.
type repository struct {
	*bothy.Repo
	caller *caller
}

// inRepo is part of every tool's input.
type inRepo struct {
	Repo string `json:"repo,omitempty" jsonschema:"only if not the usual one"`
}

func (c *caller) token(ctx context.Context) (models.Token, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known == nil {
		me, err := c.client.Me(ctx)
		if err != nil {
			return models.Token{}, err
		}
		c.known = &me.Token
	}
	return *c.known, nil
}

// repository takes PROJECT/REPO, a project, a repository of the usual project, or "" for the usual repository.
func (c *caller) repository(ctx context.Context, name string) (_ repository, err error) {
	name = strings.Trim(name, "/ ")
	project, repo, isWhole := strings.Cut(name, "/")
	found := c.client.Repo(project, repo)
	switch {
	case name == "":
		found, err = c.usualRepo(ctx)
	case strings.Trim(project, ".") == "" || isWhole && (strings.Trim(repo, ".") == "" || strings.Contains(repo, "/")):
		err = usage("%.100q does not name a repository", name).WithHint("Write PROJECT/REPO, such as acme/brain. A folder belongs in path.")
	case !isWhole:
		found, err = c.repoCalled(ctx, name)
	}
	return repository{found, c}, err
}

func (c *caller) usualRepo(ctx context.Context) (*bothy.Repo, error) {
	if usual := c.remembered(); usual != nil {
		return usual, nil
	}
	projects, err := c.projects(ctx)
	if err != nil {
		return nil, err
	} else if len(projects) != 1 {
		return nil, usage("no repository is named").WithHint("Pass repo, as PROJECT or PROJECT/REPO. Your projects: %s.", someOf(projects))
	}
	repos, err := c.repos(ctx, projects[0])
	if err != nil {
		return nil, err
	}
	name := defaultRepo
	// Read paths may hide the default repository.
	if len(repos) > 0 && !slices.Contains(repos, defaultRepo) {
		name = repos[0]
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.usual = c.client.Repo(projects[0], name)
	return c.usual, nil
}

func (c *caller) remembered() *bothy.Repo {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.usual
}

// repoCalled reads a name without a slash. It refuses one that could mean two repositories.
func (c *caller) repoCalled(ctx context.Context, name string) (*bothy.Repo, error) {
	projects, err := c.projects(ctx)
	if err != nil {
		return nil, err
	}
	var home string
	var repos []string
	if usual := c.remembered(); usual != nil {
		home = usual.Project()
	} else if len(projects) == 1 {
		home = projects[0]
	}
	if home != "" {
		if repos, err = c.repos(ctx, home); err != nil {
			return nil, err
		}
	}
	asRepo, asProject := c.client.Repo(home, name), c.client.Repo(name, defaultRepo)
	switch isRepo, isProject := slices.Contains(repos, name), slices.Contains(projects, name); {
	case isRepo && isProject && asRepo.String() != asProject.String():
		return nil, usage("%q is both a project and a repository", name).WithHint("Set repo to %s or to %s.", asRepo, asProject)
	case isRepo:
		return asRepo, nil
	case isProject:
		return asProject, nil
	case home == "":
		return nil, phrase.Mistakef(bothy.CodeNotFound, "there is no project %.100q", name).
			WithHint("Check the repo argument, which is PROJECT or PROJECT/REPO. Your projects: %s.", someOf(projects))
	}
	return nil, phrase.Mistakef(bothy.CodeNotFound, "there is no repository or project %.100q", name).
		WithHint("Check the repo argument, or leave it out. The repositories of %s: %s.", home, someOf(repos))
}

func (c *caller) projects(ctx context.Context) (names []string, _ error) {
	token, err := c.token(ctx)
	if err != nil || token.Project != "" {
		return []string{token.Project}, err
	}
	projects, err := bothy.Collect(c.client.Projects(ctx, models.ListProjectsParams{}))
	for _, project := range projects {
		names = append(names, project.Name)
	}
	return names, err
}

func (c *caller) repos(ctx context.Context, project string) (names []string, _ error) {
	repos, err := bothy.Collect(c.client.Repos(ctx, project))
	for _, repo := range repos {
		names = append(names, repo.Name)
	}
	return names, err
}

// neighbours names the project's other repositories. It gives none if the control plane is down, since the repository itself still works.
func (r repository) neighbours(ctx context.Context) []string {
	impatient := caller{client: r.caller.client.With(bothy.WithPatience(0))}
	repos, _ := impatient.repos(ctx, r.Project())
	var others []string
	for _, name := range repos {
		if name != r.Name() {
			others = append(others, r.Project()+"/"+name)
		}
	}
	return others
}

func someOf(names []string) string {
	if len(names) > namesShown {
		names = append(names[:namesShown:namesShown], "and more")
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
