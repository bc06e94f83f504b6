package mcp_test

import (
	"fmt"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func testSubmit(a agent) {
	t := a.t
	a.personSubmits(bothy.Put("data.csv", []byte("q3,4\n")), bothy.Put("plan.md", []byte("[ ] Q3\n")), bothy.Put("old.md", []byte("Old\n")), bothy.Put("a.md", []byte("A\n")))
	a.personSubmits(bothy.Put("data.csv", []byte("q3,5\n")))
	work := args{"base": 1, "reads": []string{"data.csv"}, "changes": []args{
		{"op": "write", "path": "q3.md", "text": "Up 4%.\n", "old": "", "new": "", "to": ""},
		{"op": "edit", "path": "plan.md", "old": "[ ]", "new": "[x]", "text": ""},
		{"op": "append", "path": "log.md", "text": "Done\n"},
		{"op": "move", "path": "a.md", "to": "/b.md"},
		{"op": "delete", "path": "old.md"},
	}}
	assert.Regexp(t, `^conflict: (?s).*"data.csv" has changed since version 1.*Nothing was written`, a.refused("submit", work))
	assert.NotContains(t, a.ok("list", nil), "q3.md")
	work["base"] = 2
	assert.Equal(t, "Saved as version 3.", a.ok("submit", work))
	assert.Contains(t, a.ok("changes", args{"since": 2}), "Write q3.md, and 4 more changes\n  R a.md -> b.md\n  A log.md\n  D old.md\n  M plan.md\n  A q3.md\n")

	fresh := args{"op": "write", "path": "fresh.md", "text": "x"}
	for want, change := range map[string]args{
		"unknown op":       {"op": "copy", "path": "b.md"},
		"has no text":      {"op": "write", "path": "c.md"},
		"needs a base":     {"op": "edit", "path": "b.md", "old": "A", "new": "B"},
		"does not go with": {"op": "move", "path": "b.md", "to": "c.md", "text": "lost"},
		"would damage it":  {"op": "append", "path": "c.pdf", "text": "x"},
		"conflict: ":       {"op": "write", "path": "b.md", "text": "blind"},
	} {
		assert.Contains(t, a.refused("submit", args{"changes": []args{fresh, change}}), want)
	}
	assert.Contains(t, a.refused("submit", args{"changes": []args{}}), "empty")
	assert.Contains(t, a.refused("submit", args{"changes": []args{fresh}, "reads": []string{"b.md"}}), "needs a base")
	assert.NotContains(t, a.ok("list", nil), "fresh.md")
}

// testClaims has two agents that saw the same version move the same task.
func testClaims(a agent) {
	for i, to := range []string{"doing/%d.md", "doing/other/%d.md"} {
		path := fmt.Sprintf("todo/%d.md", i)
		a.personSubmits(bothy.Put(path, []byte(path)))
		base := 2*i + 1
		a.ok("move", args{"path": path, "to": fmt.Sprintf("doing/%d.md", i), "base": base})
		late := args{"path": path, "to": fmt.Sprintf(to, i)}
		a.refused("move", late)
		late["base"] = base
		a.refused("move", late)
		late["op"] = "move"
		a.refused("submit", args{"base": base, "reads": []string{path}, "changes": []args{late, {"op": "append", "path": "log.md", "text": "Mine\n"}}})
	}
}

func testUndo(a agent) {
	t, project := a.t, a.person.Project()
	assert.Contains(t, a.refused("undo", nil), "made no version")
	a.personSubmits(bothy.Put("q3.md", []byte("Sales rose 4%.\n")))
	a.ok("edit", args{"path": "q3.md", "old": "4%", "new": "7%"})
	a.ok("write", args{"path": "mine.md", "text": "Mine\n"})
	namesake := a.as(a.door.Admin().CreateAgentToken(project, models.CreateAgentTokenRequest{Agent: "other", Run: "r1"}).Token)
	namesake.ok("write", args{"path": "theirs.md", "text": "Theirs\n"})
	assert.Regexp(t, `^Preview only.*2 files:\n  D mine.md\n  M q3.md\n\[to do this: call again with base=4\]$`, a.ok("undo", nil))
	assert.Contains(t, a.refused("undo", args{"agent": "other", "base": 4}), "no argument")

	a.personSubmits(bothy.Put("q3.md", []byte("Sales rose 9%.\n")))
	assert.Regexp(t, `^stale_base: (?s).*Skipped 1 file.*base=5 and skip_conflicts=true`, a.refused("undo", args{"base": 4}))
	assert.Regexp(t, `^conflict: (?s).*now:     Sales rose 9%.*skip_conflicts=true`, a.refused("undo", args{"base": 5}))
	assert.Regexp(t, `^Undid run r1 as version 6:\n  D mine.md\nSkipped 1 file.*\n  "q3.md"`, a.ok("undo", args{"base": 5, "skip_conflicts": true}))
	assert.Regexp(t, `\.gitignore .*\nq3.md  15 B\ntheirs.md  7 B\n$`, a.ok("list", nil))

	assert.Contains(t, a.as(a.door.AdminToken()).refused("undo", args{"repo": project}), "there is no run to undo")
}
