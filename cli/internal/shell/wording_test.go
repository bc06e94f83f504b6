package shell_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

func TestHintsAreWordedFromFacts(t *testing.T) {
	const fromServer = "The server's words, which mention /openapi.yaml."
	violating := func(rule, remedy string) models.Problem {
		return models.Problem{Violations: []models.Violation{{Rule: rule, Remedy: remedy, Message: "the cause", Fix: fromServer}}}
	}
	for _, c := range []struct {
		facts models.Problem
		want  string
	}{
		{violating("max_deletes", bothy.RemedyAllowMassDelete), "add --allow-mass-delete"},
		{violating("max_files", bothy.RemedyRaiseLimit), "raise max_files with `bothy contract set`"},
		{violating("new_rule", "new_remedy"), fromServer},
		{models.Problem{Users: []string{"mira", "omar"}}, "--user"},
		{models.Problem{Agents: []string{"analyst", "editor"}}, "--agent"},
		{models.Problem{Missing: "project"}, "bothy project list"},
		{models.Problem{Missing: "repo"}, "bothy repo create"},
		{models.Problem{Missing: "member"}, "bothy member list"},
		{models.Problem{Missing: "cell"}, "bothy cell list"},
		{models.Problem{Missing: "something new"}, fromServer},
	} {
		c.facts.Detail = "the cause"
		c.facts.Hint = fromServer
		failure := shell.Explain(&bothy.Problem{Problem: c.facts})
		assert.Contains(t, failure.Hint, c.want)
		assert.Empty(t, failure.Lines, "the detail and the hint are not repeated")
		for _, violation := range c.facts.Violations {
			assert.Equal(t, fromServer, violation.Fix, "the error itself is not changed")
		}
	}
	assert.Empty(t, shell.Explain(&bothy.Problem{Problem: models.Problem{SeeSpec: true, Hint: fromServer}}).Hint)
}
