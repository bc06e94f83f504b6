package entries

import (
	"fmt"
	"regexp"
	"strings"
)

// Style is a way to write entries in a file.
type Style struct {
	Path string
	// Numbered means that no two entries have the same title.
	Numbered                  bool
	open, entry, gap, closing string
}

// Styles returns each kind of file, with and without numbered entries.
func Styles() (all []Style) {
	for _, style := range []Style{
		{Path: "sections.md", open: "# Log\n\n", entry: "## %s\nstatus: %s\nby: %s", gap: "\n\n", closing: "\n"},
		{Path: "fields.md", open: "# Log\n\n", entry: "- %s\n  - status: %s\n  - by: %s", gap: "\n", closing: "\n\n## Notes\n\nNone.\n"},
		{Path: "list.md", open: "# Log\n\n", entry: "- %s is %s (%s)", gap: "\n", closing: "\n"},
		{Path: "paragraph.md", open: "# Log\n\n", entry: "%s is %s, says %s.", gap: " ", closing: "\n"},
		{Path: "table.md", open: "| job | status | by |\n|---|---|---|\n", entry: "| %s | %s | %s |", gap: "\n", closing: "\n"},
		{Path: "blocks.txt", open: "Log\n\n", entry: "%s\nstatus: %s\nby: %s", gap: "\n\n", closing: "\n"},
		{Path: "rows.csv", open: "job,status,by\n", entry: "%s,%s,%s", gap: "\n", closing: "\n"},
		{Path: "list.yaml", open: "jobs:\n", entry: "  - job: %s\n    status: %s\n    by: %s", gap: "\n", closing: "\nowner: ops\n"},
		{Path: "list.json", open: "[\n", entry: "  {\n    \"job\": \"%s\",\n    \"status\": \"%s\",\n    \"by\": \"%s\"\n  }", gap: ",\n", closing: "\n]\n"},
		{Path: "small.json", open: `{"jobs":[`, entry: `{"job":"%s","status":"%s","by":"%s"}`, gap: ",", closing: "]}"},
		{Path: "tables.toml", open: "owner = \"ops\"\n\n", entry: "[[jobs]]\njob = \"%s\"\nstatus = \"%s\"\nby = \"%s\"", gap: "\n\n", closing: "\n"},
		{Path: "records.jsonl", entry: `{"job":"%s","status":"%s","by":"%s"}`, gap: "\n", closing: "\n"},
		{Path: "lines.conf", open: "[jobs]\n", entry: "%s = %s %s", gap: "\n", closing: "\n"},
		{Path: "blocks.conf", open: "owner ops\n", entry: "job %s {\n  status %s\n  by %s\n}", gap: "\n", closing: "\n"},
	} {
		numbered := style
		numbered.Numbered = true
		all = append(all, style, numbered)
	}
	return all
}

func (s Style) render(entries [][3]string) string {
	texts := make([]string, len(entries))
	for i, values := range entries {
		texts[i] = fmt.Sprintf(s.entry, values[0], values[1], values[2])
	}
	return s.open + strings.Join(texts, s.gap) + s.closing
}

// read accepts only a text that is, byte for byte, some entries in this style.
func (s Style) read(text string) (entries [][3]string, ok bool) {
	pattern := fmt.Sprintf(regexp.QuoteMeta(s.entry), `([A-Z][a-z]+(?: \d+)?)`, `([a-z]+)`, `([a-z]+)`)
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		entries = append(entries, [3]string(match[1:]))
	}
	return entries, len(entries) == 0 || s.render(entries) == text
}
