package gitstore

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

const (
	// recentCommits is how far back from the head a wanted commit is looked for without running Git.
	recentCommits = 200
	// allHistory is the depth that `git fetch --unshallow` asks for.
	allHistory = 1<<31 - 1
)

// UnreachableError means that a fetch asked for an object which the history does not have.
type UnreachableError struct{ ID ID }

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("no retained version has the object %s", e.ID)
}

// CheckWants returns an *UnreachableError unless the roots reach all that a fetch request asks for. Git
// itself would send any object that is still in a pack. The first root is the head, and others may be missing.
func (g Git) CheckWants(ctx context.Context, store *Store, request io.Reader, roots []ID) error {
	wanted, unshallowed := readWants(request)
	if len(unshallowed) > 0 {
		// Git sends the parents of these commits, if it has them.
		packs, err := store.listPacks()
		if err != nil {
			return err
		}
		for _, id := range unshallowed {
			if holder, _ := findIn(packs, id); holder != nil {
				wanted[id] = true
			}
		}
	}
	if err := store.dropRecentCommits(wanted, roots[0]); err != nil || len(wanted) == 0 {
		return err
	}
	if err := store.Relist(); err != nil {
		return err
	}
	present := append(slices.DeleteFunc(slices.Clone(roots[1:]), func(root ID) bool { return !store.HasPacked(root) }), roots[0])
	err := g.eachReachable(ctx, store, present, func(id ID) bool {
		delete(wanted, id)
		return len(wanted) > 0
	})
	if err != nil {
		return err
	}
	for id := range wanted {
		return &UnreachableError{id}
	}
	return nil
}

// readWants reads a request in any version of Git's protocol. It stops at a malformed line, which Git refuses too.
func readWants(request io.Reader) (wanted map[ID]bool, unshallowed []ID) {
	wanted = map[ID]bool{}
	var shallow []ID
	deepensFully := false
	for line := range packetLines(request) {
		word, rest, _ := strings.Cut(line, " ")
		id, err := ParseID(rest[:min(len(rest), 2*idSize)])
		switch {
		case word == "want" && err == nil:
			wanted[id] = true
		case word == "shallow" && err == nil:
			shallow = append(shallow, id)
		case word == "deepen":
			// Git reads more spellings of a number than this does, so any other counts as the greatest.
			if depth, err := strconv.Atoi(strings.TrimSuffix(rest, "\n")); err != nil || depth < 0 || depth >= allHistory || rest[0] == '0' {
				deepensFully = true
			}
		}
	}
	if deepensFully {
		return wanted, shallow
	}
	return wanted, nil
}

// packetLines yields the lines that have content. go-git's scanner stops at the delimiter of protocol version 2.
func packetLines(request io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		const prefix = 4
		packets := bufio.NewReaderSize(request, 64<<10)
		for {
			digits, err := packets.Peek(prefix)
			length, parseErr := strconv.ParseUint(string(digits), 16, 16)
			if err != nil || parseErr != nil {
				return
			}
			packet, err := packets.Peek(max(int(length), prefix))
			if err != nil || len(packet) > prefix && !yield(string(packet[prefix:])) {
				return
			}
			_, _ = packets.Discard(len(packet)) // It has just been peeked at.
		}
	}
}

func (s *Store) dropRecentCommits(wanted map[ID]bool, id ID) error {
	objects := s.NewReader()
	defer objects.Close()
	for range recentCommits {
		delete(wanted, id)
		if len(wanted) == 0 || id.IsZero() {
			break
		}
		commit, err := objects.Commit(id)
		if err != nil {
			return err
		}
		id = commit.Parent()
	}
	return nil
}

// eachReachable visits the objects that the roots reach, those of the newest commits first, until visit returns false.
func (g Git) eachReachable(ctx context.Context, store *Store, roots []ID, visit func(ID) bool) error {
	args := []string{"rev-list", "--objects", "--no-object-names", "--in-commit-order"}
	for _, root := range roots {
		args = append(args, root.String())
	}
	lines := &idLines{visit: visit}
	if err := g.run(ctx, store, invocation{args: args, output: lines}); !lines.stopped {
		return err
	}
	return nil
}

// idLines is a writer of one id on each line.
type idLines struct {
	visit   func(ID) bool
	partial []byte
	stopped bool
}

func (l *idLines) Write(p []byte) (int, error) {
	lines := append(l.partial, p...)
	l.partial = nil
	for line := range bytes.Lines(lines) {
		text, whole := bytes.CutSuffix(line, []byte("\n"))
		if !whole {
			l.partial = bytes.Clone(text)
			break
		}
		var id ID
		if err := id.UnmarshalText(text); err != nil {
			return 0, err
		}
		if !l.visit(id) {
			l.stopped = true
			return 0, errors.New("no more objects are needed")
		}
	}
	return len(p), nil
}
