// Package contract holds the rules that every commit of a repository must keep.
package contract

import (
	"cmp"
	"fmt"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/problem"
)

// Contract is a repository's limits and policies. The spec explains each field.
// It is stored in the ledger and the journal under these names.
type Contract struct {
	TextOnly       bool     `json:"text_only,omitempty"`
	MaxInlineBytes int64    `json:"max_inline_bytes"`
	MaxFileBytes   int64    `json:"max_file_bytes"`
	MaxFiles       int64    `json:"max_files"`
	MaxTreeBytes   int64    `json:"max_tree_bytes"`
	MaxLFSBytes    int64    `json:"max_lfs_bytes"`
	MaxStoredBytes int64    `json:"max_stored_bytes"`
	MaxRunBytes    int64    `json:"max_run_bytes"`
	MaxDeletes     int64    `json:"max_deletes"`
	KeepBoth       []string `json:"keep_both"`
	AllowSecrets   []string `json:"allow_secrets,omitempty"`
	CompactAfter   int64    `json:"compact_after"`
	KeepCommits    int64    `json:"keep_commits"`
	KeepHours      int64    `json:"keep_hours"`
}

// The remedies of a violation. They let each client word the fix in its own terms.
const (
	RemedyAllowMassDelete = "allow_mass_delete"
	RemedyAllowSecret     = "allow_secret"
	RemedyRaiseLimit      = "raise_limit"
	RemedyStoreInLFS      = "store_in_lfs"
	RemedyTrackInLFS      = "track_in_lfs"
	RemedyUploadObject    = "upload_object"
)

// Usage holds the totals of the files in one version.
type Usage struct {
	Files     int64 `json:"files"`
	TreeBytes int64 `json:"tree_bytes"`
	LFSBytes  int64 `json:"lfs_bytes,omitempty"`
}

// Preset is the contract that a repository of a kind starts with.
func Preset(kind string) Contract {
	preset := Contract{
		MaxInlineBytes: 4 << 20,
		MaxFileBytes:   5e9,
		MaxFiles:       200_000,
		MaxTreeBytes:   2 << 30,
		MaxLFSBytes:    200 << 30,
		MaxStoredBytes: defaultStoredBytes,
		MaxRunBytes:    defaultRunBytes,
		MaxDeletes:     100,
		KeepBoth:       []string{"*.md", "*.txt", "*.log", "*.jsonl"},
		CompactAfter:   5000,
		KeepCommits:    1000,
		KeepHours:      720,
	}
	if kind == string(models.RepoKindKnowledge) {
		preset.TextOnly = true
		preset.MaxInlineBytes = 1 << 20
		preset.MaxFileBytes = 1 << 20
		preset.MaxFiles = 20_000
		preset.MaxTreeBytes = 256 << 20
		preset.MaxLFSBytes = 0
		preset.MaxDeletes = 50
		preset.CompactAfter = 2000
		preset.KeepCommits = 500
	}
	return preset
}

// Upgraded gives a contract of format 1 the limits that it lacks, and leaves any other as it is.
func (c Contract) Upgraded() Contract {
	if c.MaxStoredBytes != 0 {
		return c
	}
	c.MaxStoredBytes, c.MaxRunBytes = defaultStoredBytes, defaultRunBytes
	if c.TextOnly {
		// It limited only files in LFS, so nobody had a reason to raise it here.
		c.MaxFileBytes = max(c.MaxFileBytes, c.MaxInlineBytes)
	}
	return c
}

// Patched returns the contract with the patch's fields replaced.
func (c Contract) Patched(patch models.ContractPatch) (Contract, error) {
	if c.TextOnly && c.MaxFileBytes == c.MaxInlineBytes {
		// Without LFS the two limits mean the same, so raising one alone would have no effect.
		replace(&c.MaxFileBytes, patch.MaxInlineBytes)
	}
	replace(&c.MaxInlineBytes, patch.MaxInlineBytes)
	replace(&c.MaxFileBytes, patch.MaxFileBytes)
	replace(&c.MaxFiles, patch.MaxFiles)
	replace(&c.MaxTreeBytes, patch.MaxTreeBytes)
	replace(&c.MaxLFSBytes, patch.MaxLFSBytes)
	replace(&c.MaxStoredBytes, patch.MaxStoredBytes)
	replace(&c.MaxRunBytes, patch.MaxRunBytes)
	replace(&c.MaxDeletes, patch.MaxDeletes)
	replace(&c.KeepBoth, patch.KeepBoth)
	replace(&c.AllowSecrets, patch.AllowSecrets)
	replace(&c.CompactAfter, patch.CompactAfter)
	replace(&c.KeepCommits, patch.KeepCommits)
	replace(&c.KeepHours, patch.KeepHours)
	if c.CompactAfter <= c.KeepCommits {
		return c, problem.New(problem.InvalidRequest, "compact_after (%d) must be larger than keep_commits (%d)", c.CompactAfter, c.KeepCommits).
			WithHint("Change both in one request.")
	}
	return c, cmp.Or(checkPatterns("keep_both", c.KeepBoth), checkPatterns("allow_secrets", c.AllowSecrets))
}

func checkPatterns(field string, patterns []string) error {
	for _, pattern := range patterns {
		if err := pathrule.CheckPattern(pattern); err != nil {
			return problem.New(problem.InvalidRequest, "%s: %v", field, err).WithHint("Use patterns such as *.md or notes/*.txt.")
		}
	}
	return nil
}

func replace[T any](field, with *T) {
	if with != nil {
		*field = *with
	}
}

// Refusal is the problem that lists violations, or nil for none.
func Refusal(violations ...models.Violation) error {
	if len(violations) == 0 {
		return nil
	}
	detail := violations[0].Message
	switch more := len(violations) - 1; {
	case more >= MaxViolations:
		violations = violations[:MaxViolations]
		detail += fmt.Sprintf(", and there are at least %d more violations", MaxViolations)
	case more > 0:
		detail += fmt.Sprintf(" (and %d more)", more)
	}
	return problem.New(problem.ContractViolation, "%s", detail).WithHint("%s", violations[0].Fix).
		WithFacts(models.Problem{Violations: violations})
}
