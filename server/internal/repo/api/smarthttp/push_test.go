package smarthttp

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
)

func TestARefusedPushNamesGitCommands(t *testing.T) {
	for remedy, want := range map[string]string{
		contract.RemedyAllowMassDelete: "`git push -o allow-mass-delete`",
		contract.RemedyStoreInLFS:      "git lfs migrate import --include='my file.bin'`",
		contract.RemedyTrackInLFS:      "`git lfs track --filename 'my file.bin'`",
		contract.RemedyUploadObject:    "`git lfs push --all origin main`",
		contract.RemedyRaiseLimit:      "The general fix.",
		"":                             "The general fix.",
	} {
		refusal := contract.Refusal(models.Violation{Path: "my file.bin", Message: "the cause", Fix: "The general fix.", Remedy: remedy})
		assert.Contains(t, explain(problem.From(refusal)), want)
	}
}
