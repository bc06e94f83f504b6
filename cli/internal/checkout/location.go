package checkout

import (
	"errors"
	"fmt"
	"path/filepath"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// ErrNoCheckout means that neither a folder nor any above it is a checkout.
var ErrNoCheckout = errors.New("this folder is not in a checkout")

// Location says where a checkout is and what it is a checkout of.
type Location struct {
	// Root is the checkout's top folder: absolute, with links resolved.
	Root    string
	URL     string
	Project string
	Repo    string
}

// Find returns the nearest checkout at or above dir, or ErrNoCheckout.
// It takes no lock, and costs the same however many files there are.
func Find(dir string) (Location, error) {
	dir, err := realPath(dir)
	if err != nil {
		return Location{}, err
	}
	for {
		location, err := locationAt(dir)
		if !worktree.IsMissing(err) {
			return location, err
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Location{}, ErrNoCheckout
		}
		dir = parent
	}
}

func locationAt(root string) (Location, error) {
	origin, err := state.ReadOrigin(filepath.Join(root, worktree.StateFile))
	return locate(root, origin), explainDamage(root, err)
}

func locate(root string, origin state.Origin) Location {
	return Location{Root: root, URL: origin.URL, Project: origin.Project, Repo: origin.Repo}
}

// RepoPath turns a path as typed in the folder cwd into the repository's
// slash-separated path, which is "" for the top folder. The file need not exist.
func (l Location) RepoPath(cwd, arg string) (string, error) {
	full := filepath.Clean(arg)
	if !filepath.IsAbs(full) {
		dir, err := realPath(cwd)
		if err != nil {
			return "", err
		}
		full = filepath.Join(dir, arg)
	}
	if inside, ok := l.relative(full); ok {
		return inside, nil
	}
	// The checkout may have been named through a link, as /tmp is on macOS.
	for dir := full; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			if inside, ok := l.relative(filepath.Join(resolved, full[len(dir):])); ok {
				return inside, nil
			}
		}
	}
	return "", fmt.Errorf("%s is outside the checkout at %s", arg, l.Root)
}

func (l Location) relative(full string) (string, bool) {
	inside, err := filepath.Rel(l.Root, full)
	if err != nil || !filepath.IsLocal(inside) {
		return "", false
	}
	if inside == "." {
		return "", true
	}
	return filepath.ToSlash(inside), true
}

func realPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}
