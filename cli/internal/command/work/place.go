package work

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/shellword"
)

// place is a checkout, as seen from the folder that a command was typed in.
type place struct {
	sh *shell.Shell
	checkout.Location
	// paths are the command's arguments, as the repository names them.
	paths []string
	// cwd has its links resolved, as Root has.
	cwd string
}

func placeAt(sh *shell.Shell, location checkout.Location) *place {
	cwd, err := filepath.EvalSymlinks(sh.Dir)
	if err != nil {
		cwd = sh.Dir
	}
	return &place{sh: sh, Location: location, cwd: cwd}
}

// locate finds the checkout that holds the first path, else the one around the working folder.
func locate(sh *shell.Shell, typed []string) (*place, error) {
	location, err := checkout.Location{}, checkout.ErrNoCheckout
	if len(typed) > 0 {
		location, err = checkout.Find(nearestFolder(sh.Abs(typed[0])))
	}
	if errors.Is(err, checkout.ErrNoCheckout) {
		location, err = checkout.Find(sh.Dir)
	}
	if err != nil {
		return nil, explain(err)
	}
	p := placeAt(sh, location)
	p.paths, err = p.repoPaths(typed)
	return p, err
}

// repoPaths turns paths as typed into the repository's.
func (p *place) repoPaths(typed []string) (paths []string, _ error) {
	for _, arg := range typed {
		if arg == "" {
			// An empty path is more likely an unset shell variable than a request for everything.
			return nil, shell.Usagef("a path is empty").WithHint("Write . for this folder.")
		}
		path, err := p.RepoPath(p.sh.Dir, arg)
		if err != nil {
			return nil, shell.Usagef("%v", err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func nearestFolder(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			break
		}
	}
	return path
}

func (p *place) config() checkout.Config {
	return checkout.Config{
		Connect: func(location checkout.Location) (*bothy.Client, error) { return p.sh.ClientFor(location.URL) },
		Token: func() string {
			login, _ := p.sh.Login(p.URL) // Connect reports the error.
			return login.Token
		},
		Progress: func(label string) (bothy.Progress, func()) {
			progress := p.sh.Progress(label)
			return progress.Bytes, progress.Done
		},
		Waiting: func() {
			if shell.IsTerminal(p.sh.Err) {
				p.sh.Notef("Waiting for another bothy command in this checkout.\n")
			}
		},
		Show: p.word,
	}
}

func (p *place) run(ctx context.Context, do func(*checkout.Checkout) error) (checkout.Report, error) {
	return checkout.Run(ctx, p.Root, p.config(), do)
}

// name returns a path of the repository relative to the working folder.
func (p *place) name(path string) string {
	full := filepath.Join(p.Root, path)
	if relative, err := filepath.Rel(p.cwd, full); err == nil && len(relative) <= len(full) {
		return phrase.Line(relative)
	}
	return phrase.Line(full)
}

// word is like name, but quoted for use in a shell command.
func (p *place) word(path string) string {
	name := p.name(path)
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return shellword.Quote(name)
}
