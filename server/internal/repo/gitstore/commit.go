package gitstore

import (
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	gitobject "github.com/go-git/go-git/v5/plumbing/object"
)

// Signature is the author or committer that a commit claims.
type Signature = gitobject.Signature

// Commit is a commit without its cryptographic signature, which no rewrite could keep.
type Commit struct {
	Tree      ID
	Parents   []ID
	Author    Signature
	Committer Signature
	Message   string
}

// Commit reads a commit.
func (r *Reader) Commit(id ID) (Commit, error) {
	found, err := r.read(id, plumbing.CommitObject)
	if err != nil {
		return Commit{}, err
	}
	var encoded plumbing.MemoryObject
	encoded.SetType(plumbing.CommitObject)
	_, _ = encoded.Write(found.data)
	var decoded gitobject.Commit
	if err := decoded.Decode(&encoded); err != nil {
		return Commit{}, err
	}
	commit := Commit{Tree: ID(decoded.TreeHash), Author: decoded.Author, Committer: decoded.Committer, Message: decoded.Message}
	for _, parent := range decoded.ParentHashes {
		commit.Parents = append(commit.Parents, ID(parent))
	}
	return commit, nil
}

// Parent returns the first parent, or the zero ID for a root.
func (c Commit) Parent() ID {
	if len(c.Parents) == 0 {
		return ID{}
	}
	return c.Parents[0]
}

// On returns a copy of the commit whose only parent is the given one. The zero ID makes it a root commit.
func (c Commit) On(parent ID) Commit {
	c.Parents = nil
	if !parent.IsZero() {
		c.Parents = []ID{parent}
	}
	return c
}

// PutCommit adds a commit to the draft.
func (d *Draft) PutCommit(commit Commit) (ID, error) {
	decoded := gitobject.Commit{TreeHash: plumbing.Hash(commit.Tree), Author: commit.Author, Committer: commit.Committer, Message: commit.Message}
	for _, parent := range commit.Parents {
		decoded.ParentHashes = append(decoded.ParentHashes, plumbing.Hash(parent))
	}
	var encoded plumbing.MemoryObject
	if err := decoded.Encode(&encoded); err != nil {
		return ID{}, err
	}
	content, err := encoded.Reader()
	if err != nil {
		return ID{}, err
	}
	data, err := io.ReadAll(content)
	if err != nil {
		return ID{}, err
	}
	return d.put(object{kind: plumbing.CommitObject, data: data}, ID{}), nil
}
