package contract

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/problem"
)

// extensionPattern matches a pattern that names no file or folder, such as *.md.
var extensionPattern = regexp.MustCompile(`^(\*\*/)?\*+(\.[A-Za-z0-9]{1,8})?$`)

// PatternsWithin returns those of a contract's patterns that a scope may know of, since a pattern can be a name.
// matchesFile reports whether one matches a file in the scope.
func PatternsWithin(scope *pathrule.Scope, patterns []string, matchesFile func(pattern string) bool) []string {
	if scope == nil {
		return patterns
	}
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		return !extensionPattern.MatchString(pattern) && !scope.Covers(pathrule.Clean(pattern)) && !matchesFile(pattern)
	})
}

// RefusalWithin rewords a Refusal for a scope, and returns any other error as it is. The contract is
// checked on the whole repository, so a violation may have a name or a total from outside the scope.
func RefusalWithin(scope *pathrule.Scope, err error) error {
	refusal, ok := errors.AsType[*problem.Error](err)
	if scope == nil || !ok || len(refusal.Facts.Violations) == 0 {
		return err
	}
	violations := slices.Clone(refusal.Facts.Violations)
	for i, v := range violations {
		switch {
		case v.Rule == "name_collision" && !scope.Covers(FolderOf(v.Path)) && len(scope.Below(v.Path)) > 0:
			violations[i].Message = fmt.Sprintf("%q is too like a name outside this token's read paths", v.Path)
			violations[i].Fix = "Ask an owner of the project to check how the read path is spelt."
		case v.Path != "" && scope.Covers(v.Path), v.Path == "" && (v.Rule == "max_deletes" || v.Rule == "secret"):
		default:
			violations[i] = models.Violation{Rule: v.Rule, Remedy: v.Remedy, Fix: v.Fix, Message: fmt.Sprintf("the write would break the repository's rule %s", v.Rule)}
		}
	}
	return Refusal(violations...)
}
