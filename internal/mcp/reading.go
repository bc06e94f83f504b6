package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/report"
)

const (
	hitsPerReply     = 50
	versionsPerReply = 20
	pathsPerGroup    = 10
	narrowIt         = "narrow it with path"
)

func (s *Server) addReading() {
	addTool(s, "list", reads, "List a folder, with sizes, and documents' status and pages.", list)
	addRichTool(s, "read", reads, "Read a text file, or the parsed text of a document such as a PDF, and learn its version. Or look at an image or a page.", read)
	addTool(s, "search", reads, "Find a phrase, keywords or an expression in text files and documents.", search)
	addTool(s, "explore", reads, "Find the pages most relevant to a question in plain words.", explore)
	addTool(s, "history", reads, "List versions, newest first: who changed what, and why.", history)
	addTool(s, "changes", reads, "Say what changed since a version: who changed which files or, with diff, the changed lines.", changes)
}

type searchInput struct {
	inRepo
	Query      string `json:"query"`
	Regex      bool   `json:"regex,omitempty" jsonschema:"read query as an RE2 expression"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Path       string `json:"path,omitempty" jsonschema:"only this file or folder"`
	Words      bool   `json:"words,omitempty" jsonschema:"all the words on one page or in one file, in any order; use this for keywords"`
	Names      bool   `json:"names,omitempty" jsonschema:"search paths, and not text"`
	FilesOnly  bool   `json:"files_only,omitempty"`
	Count      bool   `json:"count,omitempty" jsonschema:"the number of matches in each file"`
	Context    int    `json:"context,omitempty" jsonschema:"lines before and after each match"`
	Glob       string `json:"glob,omitempty" jsonschema:"such as *.pdf, or !*.csv to leave out"`
	Version    *int64 `json:"version,omitempty" jsonschema:"the latest if absent"`
}

func search(ctx context.Context, repo repository, in searchInput) (string, error) {
	params := models.SearchParams{
		Q: in.Query, Regex: &in.Regex, IgnoreCase: &in.IgnoreCase, Path: scope(in.Path), Version: in.Version,
		Words: &in.Words, Names: &in.Names, FilesOnly: &in.FilesOnly, Count: &in.Count, Context: optional(in.Context),
	}
	if in.Glob != "" {
		params.Glob = &[]string{in.Glob}
	}
	hits, err := report.Search(ctx, repo.Repo, params, hitsPerReply)
	terms := report.Terms{SeeMore: narrowIt, Words: "words=true", IgnoreCase: "ignore_case=true", Regex: "regex=true", Explore: "explore"}
	// The last lines say what is missing, so they must not be the ones cut.
	for len(hits.Items) > 1 && len(hits.Text(terms)) > textBudget {
		hits.Items = hits.Items[:len(hits.Items)-1]
		hits.More++
	}
	return hits.Text(terms), err
}

type exploreInput struct {
	inRepo
	Question    string `json:"question"`
	Path        string `json:"path,omitempty" jsonschema:"only this file or folder"`
	BudgetBytes int    `json:"budget_bytes,omitempty" jsonschema:"bytes of excerpts: 16000 if absent, and at most 24000"`
	Version     *int64 `json:"version,omitempty" jsonschema:"the latest if absent"`
}

func explore(ctx context.Context, repo repository, in exploreInput) (string, error) {
	budget := min(cmp.Or(in.BudgetBytes, 16000), 24000)
	found, err := repo.Explore(ctx, models.ExploreParams{Q: in.Question, Path: scope(in.Path), BudgetBytes: &budget, Version: in.Version})
	return report.Excerpts(found), err
}

type historyInput struct {
	inRepo
	Path    string `json:"path,omitempty" jsonschema:"only this file or folder"`
	User    string `json:"user,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Run     string `json:"run,omitempty"`
	Version *int64 `json:"version,omitempty" jsonschema:"start at this version; the latest if absent"`
}

func history(ctx context.Context, repo repository, in historyInput) (string, error) {
	var lines []string
	for item, err := range repo.History(ctx, models.ListHistoryParams{
		Path: scope(in.Path), User: optional(in.User), Agent: optional(in.Agent), Run: optional(in.Run),
		Version: in.Version, Limit: new(versionsPerReply + 1),
	}) {
		if err != nil {
			return "", err
		}
		if len(lines) == versionsPerReply {
			lines = append(lines, fmt.Sprintf("[more: call again with version=%d]", item.Version))
			break
		}
		lines = append(lines, report.Version(item))
	}
	return cmp.Or(strings.Join(lines, "\n"), "No versions match"), nil
}

type changesInput struct {
	inRepo
	Since int64  `json:"since" jsonschema:"the last version that you saw"`
	Path  string `json:"path,omitempty" jsonschema:"only this file or folder"`
	Diff  bool   `json:"diff,omitempty" jsonschema:"show the changed lines"`
	Words bool   `json:"words,omitempty" jsonschema:"show the changed lines, and mark their changed words as [-old-] and {+new+}"`
}

func changes(ctx context.Context, repo repository, in changesInput) (string, error) {
	if in.Diff || in.Words {
		return patches(ctx, repo, in)
	}
	var sum report.Digest
	for item, err := range repo.History(ctx, models.ListHistoryParams{SinceVersion: &in.Since, Path: scope(in.Path), Limit: new(1000)}) {
		if err != nil {
			return "", err
		}
		sum.Add(item)
	}
	if sum.Empty() {
		return "No changes", report.CheckReached(ctx, repo.Repo, in.Since)
	}
	return sum.Text(versionsPerReply, pathsPerGroup, narrowIt), nil
}

func patches(ctx context.Context, repo repository, in changesInput) (string, error) {
	var text strings.Builder
	for page, err := range repo.Diff(ctx, models.GetDiffParams{From: &in.Since, Path: scope(in.Path)}) {
		if err != nil {
			return "", err
		}
		if text.Len() == 0 {
			fmt.Fprintf(&text, "From version %d to %d\n", page.From, page.To)
		}
		for _, file := range page.Items {
			text.WriteString(report.Unified(file, in.Words))
			if text.Len() > textBudget {
				return strings.ToValidUTF8(text.String()[:textBudget], "") + "\n[more: " + narrowIt + ", or read the file]", nil
			}
		}
	}
	return text.String(), nil
}
