package limits_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

func TestPushes(t *testing.T) {
	server := newCapped(t)
	for _, test := range []struct {
		name, wantText string
		long           bool
		fill           func(*pack)
	}{
		{"too many objects", "the limit is 1000000", false, func(p *pack) { p.count = 1_000_001 }},
		{"an object that says it is huge", "unpacks to more than 8 GiB", false, func(p *pack) { p.entry(plumbing.BlobObject, 9<<30, nil, nil) }},
		{"an object that says it is small", "is damaged", false, func(p *pack) { p.entry(plumbing.BlobObject, 10, nil, make([]byte, mib)) }},
		{"a delta that makes a huge file", "over 64 MiB", false, func(p *pack) { p.addLargeBlobs(1, 4096*mib) }},
		{"deltas that add up", "unpacks to more than 8 GiB", false, func(p *pack) { p.addLargeBlobs(140, 60*mib) }},
		{"a huge commit", "64 MiB", true, func(p *pack) { p.commit(p.nestedTrees("text", 1, 1, 1), strings.Repeat("x", 200*mib)) }},
		{"a file over the inline limit", "the limit outside LFS", false, func(p *pack) { p.commit(p.nestedTrees(strings.Repeat("x", 4*mib+1), 1, 1, 1), "m") }},
		{"a path too deep", "64 levels", false, func(p *pack) { p.commit(p.nestedTrees("text", 1000, 1, 1), "m") }},
		{"a path too long", "1024 bytes", false, func(p *pack) { p.commit(p.nestedTrees("text", 5, 1, 250), "m") }},
		{"trees that stand for a billion files", "far more paths", false, func(p *pack) { p.commit(p.nestedTrees("text", 9, 10, 1), "m") }},
		{"the same with long names", "MiB of paths", true, func(p *pack) { p.commit(p.nestedTrees("text", 9, 10, 110), "m") }},
		{"few enough files, with 200 MB of paths", "MiB of paths", true, func(p *pack) { p.commit(p.nestedTrees("text", 4, 21, 250), "m") }},
		{"trees that stand for 3 TB", "far more paths", true, func(p *pack) { p.commit(p.nestedTrees(strings.Repeat("x", 4*mib), 6, 10, 1), "m") }},
		{"commits that change too much", "100000 paths", true, func(p *pack) {
			for i := range 4 {
				p.commit(p.nestedTrees(fmt.Sprint(i), 2, 200, 3), "m")
			}
		}},
		{"commits that have every file checked again", "100000 paths", true, func(p *pack) {
			files := p.nestedTrees("text", 2, 200, 3)
			for i := range 30 {
				rules := p.blob(fmt.Sprintf("*.x%d filter=lfs\n", i))
				p.commit(p.add(plumbing.TreeObject, slices.Concat([]byte("100644 .gitattributes\x00"), rules, []byte("40000 files\x00"), files)), "m")
			}
		}},
		{"too many commits", "10000 commits", true, func(p *pack) {
			tree := p.nestedTrees("text", 1, 1, 1)
			for range 10_001 {
				p.commit(tree, "m")
			}
		}},
		{"messages that add up", "MiB of commit messages", true, func(p *pack) { p.addLargeCommits(30, 60*mib) }},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.long {
				onlyLong(t)
			}
			c := server.forSubtest(t)
			p := c.newPack()
			test.fill(p)
			c.requireRefusal(test.wantText, func() harness.Reply { return c.push(p) })
		})
	}
}

func (p *pack) addLargeCommits(count, size int) {
	tree := p.nestedTrees("text", 1, 1, 1)
	filler := bytes.Repeat([]byte("x"), size)
	baseSize := len(p.commitHeader(tree)) + copyBytes
	base := p.commit(tree, string(filler[:copyBytes]))
	for range count {
		header := p.commitHeader(tree)
		p.addLargeDelta(base, baseSize, header, size)
		p.tip = hex.EncodeToString(objectID(plumbing.CommitObject, slices.Concat([]byte(header), filler)))
	}
}

func TestAPackOverTwoGiB(t *testing.T) {
	onlyLong(t)
	c := newCapped(t)
	p := c.newPack()
	noise := make([]byte, 4*mib)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	p.add(plumbing.BlobObject, noise)
	p.count = 520
	parts := []io.Reader{bytes.NewReader(slices.Concat(p.preamble()))}
	for range p.count {
		parts = append(parts, bytes.NewReader(p.entries.Bytes()))
	}
	c.requireRefusal("larger than 2 GiB", func() harness.Reply {
		reply, err := c.stream(http.MethodPost, gitRoutes+"/git-receive-pack", io.MultiReader(parts...))
		require.NoError(t, err)
		return reply
	})
}
