package shell

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bothy.example/bothy/clients/bothy"
)

const aboutVersions = "A version is a number, as bothy log shows it, or a tag's name."

// versionValue is a flag whose value may be a tag, which only the repository can resolve.
type versionValue struct {
	to    **int64
	typed string
}

func (v *versionValue) String() string { return v.typed }
func (v *versionValue) Type() string   { return "version" }

func (v *versionValue) Set(text string) error {
	v.typed = text
	if version, isNumber := bothy.ParseVersion(text); isNumber {
		*v.to = &version
	}
	if !MayBeVersion(text) {
		return errors.New("give a number from 0 up, or a tag's name")
	}
	return nil
}

// MayBeVersion spares a request by being false for what is plainly neither a number nor a tag, such as Git's HEAD~2.
func MayBeVersion(text string) bool {
	return text != "" && text[0] != '-' && !strings.EqualFold(text, "HEAD") && !strings.ContainsAny(text, " /~^@:")
}

// VersionFlag adds a flag that takes a version or a tag. *to stays nil unless it is given.
// A command that does not use OnRepo must call ResolveVersions.
func VersionFlag(command *cobra.Command, to **int64, name, usage string) {
	command.Flags().Var(&versionValue{to: to}, name, usage)
}

// ResolveVersions sets the value of each VersionFlag that was given.
func (t Target) ResolveVersions(command *cobra.Command) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if value, ok := flag.Value.(*versionValue); ok && err == nil {
			var version int64
			version, err = t.Version(command.Context(), value.typed)
			*value.to = &version
		}
	})
	return err
}

// Version reads an argument that is a version's number or a tag's name.
func (t Target) Version(ctx context.Context, typed string) (int64, error) {
	if !MayBeVersion(typed) {
		return 0, Usagef("%q is not a version", typed).WithHint(aboutVersions)
	}
	version, err := t.Repo.Version(ctx, typed)
	if problem, ok := errors.AsType[*bothy.Problem](err); ok && problem.Missing == "tag" {
		return 0, Usagef("%q is not a version, and %s has no such tag", typed, t.Repo).WithHint(aboutVersions + " bothy tag --list has those.")
	}
	return version, err
}
