package gitstore

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
)

// flushPacket ends a list in Git's protocol.
const flushPacket = "0000"

// Ref is a name that a fetch is offered beside the branch. No file holds it, so replicas have nothing to keep in step.
type Ref struct {
	Name string
	ID   ID
}

// ListsRefs reports whether the reply to a step of a fetch is the list of refs, and which prefixes it asks for. None means all.
// request is nil for the first step.
func ListsRefs(protocol string, request func() io.Reader) (lists bool, prefixes []string) {
	if isVersion2 := slices.Contains(strings.Split(protocol, ":"), "version=2"); request == nil || !isVersion2 {
		return request == nil && !isVersion2, nil
	}
	for line := range packetLines(request()) {
		line = strings.TrimSuffix(line, "\n")
		if line == "command=fetch" {
			return false, nil
		}
		lists = lists || line == "command=ls-refs"
		if prefix, ok := strings.CutPrefix(line, "ref-prefix "); ok {
			prefixes = append(prefixes, prefix)
		}
	}
	return lists, prefixes
}

// WithRefs adds refs to a list that Git wrote. They must sort after the branch.
func WithRefs(list []byte, refs []Ref, prefixes []string) []byte {
	list, complete := bytes.CutSuffix(list, []byte(flushPacket))
	if !complete {
		return list
	}
	// A client filters the list again, so with very many prefixes it is cheaper to send all.
	const maxPrefixes = 1000
	for _, ref := range slices.SortedFunc(slices.Values(refs), func(a, b Ref) int { return strings.Compare(a.Name, b.Name) }) {
		if len(prefixes) == 0 || len(prefixes) > maxPrefixes || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(ref.Name, prefix) }) {
			line := fmt.Sprintf("%s %s\n", ref.ID, ref.Name)
			list = fmt.Appendf(list, "%04x%s", len(flushPacket)+len(line), line)
		}
	}
	return append(list, flushPacket...)
}
