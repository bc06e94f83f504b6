package mcp_test

import "github.com/stretchr/testify/assert"

func testTags(a agent) {
	a.ok("write", args{"path": "a.md", "text": "The price is 4.\n"})
	assert.Equal(a.t, "Version 1 is now sent.", a.ok("tag", args{"name": "sent"}))
	a.ok("write", args{"path": "a.md", "text": "The price is 5.\n", "base": "sent"})
	assert.Contains(a.t, a.ok("tags", nil), "sent  version 1, named by helper for admin (run r1)")
	assert.Contains(a.t, a.ok("read", args{"path": "a.md", "version": "sent"}), "is 4")
	assert.Contains(a.t, a.ok("read", args{"path": "a.md", "version": "2"}), "is 5")
	assert.Contains(a.t, a.ok("search", args{"query": "price", "version": "sent"}), "is 4")
	assert.Contains(a.t, a.ok("changes", args{"since": "sent", "diff": true}), "+The price is 5.")
	assert.Contains(a.t, a.ok("history", nil), "(tag sent)")
	assert.Contains(a.t, a.refused("list", args{"version": "snet"}), `no tag "snet"`)
	assert.Contains(a.t, a.refused("tag", args{"name": "sent"}), "already names version 1")
}
