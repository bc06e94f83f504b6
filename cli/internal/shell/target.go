package shell

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/clients/bothy"
)

// DefaultRepo is the repository that every project is created with.
const DefaultRepo = "files"

// ParseRepo reads "acme" or "acme/brain".
func ParseRepo(name string) (project, repo string, err error) {
	project, repo, _ = strings.Cut(strings.TrimSuffix(name, "/"), "/")
	repo = cmp.Or(repo, DefaultRepo)
	if strings.Trim(project, ".") == "" || strings.Trim(repo, ".") == "" || strings.Contains(repo, "/") {
		return "", "", Usagef("%q does not name a repository", name).WithHint("Write PROJECT or PROJECT/REPO, such as acme or acme/brain.")
	}
	return project, repo, nil
}

// Target is the repository that a command works on.
type Target struct {
	Client *bothy.Client
	Repo   *bothy.Repo
	// Checkout is the enclosing checkout, if there is one of this repository.
	Checkout *checkout.Location

	dir string // what paths are relative to, or "" for the repository's top
}

// RepoFlag adds --repo to a command. Pass its value to Target.
func RepoFlag(command *cobra.Command) *string {
	return command.Flags().StringP("repo", "R", "", "work on `PROJECT[/REPO]`, with paths from its top (default: this checkout's, else $BOTHY_REPO)")
}

// Target returns the named repository, else that of the enclosing checkout, else BOTHY_REPO.
func (s *Shell) Target(name string) (Target, error) {
	var target Target
	location, err := checkout.Find(s.Dir)
	inside := err == nil
	switch {
	case name != "":
	case inside:
		name = location.Project + "/" + location.Repo
		target.dir = s.Dir
	case !errors.Is(err, checkout.ErrNoCheckout):
		return Target{}, err
	case s.Getenv("BOTHY_REPO") == "":
		return Target{}, Usagef("no repository is named, and this folder is not in a checkout").WithHint("Pass --repo PROJECT[/REPO], or set BOTHY_REPO.")
	default:
		name = s.Getenv("BOTHY_REPO")
	}
	project, repo, err := ParseRepo(name)
	if err != nil {
		return Target{}, err
	}
	target.Client, err = s.ClientFor(location.URL)
	if err != nil {
		return Target{}, err
	}
	target.Repo = target.Client.Repo(project, repo)
	if inside && location.Project == project && location.Repo == repo {
		target.Checkout = &location
	}
	return target, nil
}

// Path turns a path as typed into the repository's, which is "" for its top folder.
func (t Target) Path(typed string) (string, error) {
	if t.dir != "" {
		inside, err := t.Checkout.RepoPath(t.dir, typed)
		if err != nil {
			return "", Usagef("%v", err)
		}
		return inside, nil
	}
	inside := path.Clean(strings.TrimLeft(filepath.ToSlash(typed), "/"))
	if inside == ".." || strings.HasPrefix(inside, "../") {
		return "", Usagef("%s is outside the repository", typed).WithHint("Give the path from the top of %s.", t.Repo)
	}
	if inside == "." {
		return "", nil
	}
	return inside, nil
}

// Scope returns the optional path that ends a command line, or nil for everything.
func (t Target) Scope(rest []string) (*string, error) {
	if len(rest) == 0 {
		return nil, nil
	}
	inside, err := t.Path(rest[0])
	return Optional(inside), err
}

// File is Path for a command that needs one file.
func (t Target) File(typed string) (string, error) {
	inside, err := t.Path(typed)
	if err == nil && inside == "" {
		return "", Usagef("%q is the repository's top folder, not a file", typed)
	}
	return inside, err
}

// Paths is Path for each.
func (t Target) Paths(typed []string) (paths []string, err error) {
	for _, one := range typed {
		path, err := t.Path(one)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}
