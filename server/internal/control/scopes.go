package control

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

const (
	maxReadPaths     = 32
	maxReadPathBytes = 2048
	// maxPathBytes is for all of a token's paths together. It keeps a credential within the 8 KiB that load balancers allow for a header.
	maxPathBytes = 4096
)

// reach is the part of a project that may be read, or written. Its paths are REPO or REPO/FOLDER.
// The zero reach is all of it, and one that is limited may have no paths left.
type reach struct {
	limited bool
	paths   []string
}

// and narrows a reach to some paths. No paths means no further limit.
func (r reach) and(paths []string) reach {
	switch {
	case len(paths) == 0:
		return r
	case !r.limited:
		return reach{true, paths}
	}
	return reach{true, pathrule.Common(r.paths, paths)}
}

func (r reach) covers(path string) bool { return !r.limited || pathrule.WithinAny(path, r.paths) }

// in applies a reach to one repository. If any of it is reached and there are no folders, all of it is.
func (r reach) in(repo string) (folders []string, reached bool) {
	if r.covers(repo) {
		return nil, true
	}
	for _, path := range r.paths {
		if folder, ok := strings.CutPrefix(path, repo+"/"); ok {
			folders = append(folders, folder)
		}
	}
	return folders, len(folders) > 0
}

func (r reach) hasRepo(name string) bool {
	_, reached := r.in(name)
	return reached
}

// readReach returns what both the user's membership and the token let the caller read.
func (c Caller) readReach(tx *catalog.Tx, projectID string) reach {
	var ofMember []string
	if !c.user.Admin {
		ofMember, _ = tx.MemberReadPaths(projectID).Get(c.user.Name)
	}
	return reach{}.and(ofMember).and(c.token.ReadPaths)
}

func pathBytes(lists ...[]string) int { return len(strings.Join(slices.Concat(lists...), "")) }

// checkPaths validates read or write paths, which must lie within a reach, and returns them without trailing slashes.
func checkPaths(tx *catalog.Tx, project catalog.Project, kind string, typed []string, within reach) (paths []string, _ error) {
	for _, path := range typed {
		path = strings.TrimRight(path, "/")
		// This comes first, so that the reply does not tell which other repositories exist.
		if !within.covers(path) {
			return nil, problem.New(problem.Forbidden, "the %s path %s is outside what you may %s", kind, quote(path), kind).
				WithHint("Stay within: %s.", strings.Join(within.paths, ", "))
		}
		if fault := pathFault(tx, project, path); fault != "" {
			return nil, problem.New(problem.InvalidRequest, "the %s path %s %s", kind, quote(path), fault).
				WithHint(`Write REPO or REPO/FOLDER, such as "%s/notes".`, firstRepo)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// pathFault returns what is wrong with a read or write path, as the end of a sentence, or "" if it is valid.
func pathFault(tx *catalog.Tx, project catalog.Project, path string) string {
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
	// It lists the large files of every folder.
	if folder == ".gitattributes" {
		return "names files all over the repository"
	}
	return ""
}

func checkReadPaths(tx *catalog.Tx, project catalog.Project, typed []string, within reach) ([]string, error) {
	paths, err := checkPaths(tx, project, "read", typed, within)
	if err != nil {
		return nil, err
	}
	paths = pathrule.Outermost(paths)
	return paths, checkReadPathsFit(paths)
}

func checkReadPathsFit(paths []string) error {
	if len(paths) > maxReadPaths || pathBytes(paths) > maxReadPathBytes {
		return problem.New(problem.InvalidRequest, "there may be %d read paths, of %d bytes together", maxReadPaths, maxReadPathBytes).WithHint("Name fewer, wider folders.")
	}
	return nil
}

// checkRoleReadPaths validates the read paths that an owner gives with a role.
func checkRoleReadPaths(tx *catalog.Tx, project catalog.Project, role catalog.Role, typed []string) ([]string, error) {
	if role == catalog.Owner && len(typed) > 0 {
		return nil, problem.New(problem.InvalidRequest, "an owner can read the whole project, and so has no read paths").WithHint("Choose the role writer or reader.")
	}
	return checkReadPaths(tx, project, typed, reach{})
}

// checkNameIsInNoReadPath is for when a repository takes a name that another one had. Members' read paths would otherwise open it to them.
func (s *Service) checkNameIsInNoReadPath(tx *catalog.Tx, projectID, name string) error {
	refuse := func(whose string) error {
		return problem.New(problem.Conflict, "the read paths of %s still name an earlier repository %q", whose, name).WithHint("Change that first, or choose another name.")
	}
	for user, paths := range tx.MemberReadPaths(projectID).All() {
		if (reach{true, paths}).hasRepo(name) {
			return refuse(user)
		}
	}
	for id, hash := range tx.HeldTokens(invitations(projectID)).All() {
		if invitation, _ := tx.Tokens().Get(hash); (reach{true, invitation.ReadPaths}).hasRepo(name) && !s.expired(invitation) {
			return refuse("the invitation " + id)
		}
	}
	return nil
}
