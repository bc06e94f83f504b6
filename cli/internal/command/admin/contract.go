package admin

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func showContract(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "show [PROJECT[/REPO]]",
		Short: "Show the limits, and how much of each is used",
		Args:  cobra.MaximumNArgs(1),
	}
	name := shell.RepoFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		target, err := sh.Target(cmp.Or(strings.Join(args, ""), *name))
		if err != nil {
			return err
		}
		contract, err := target.Repo.Contract(command.Context())
		return printContract(sh, contract, err)
	}
	return command
}

func setContract(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "set [PROJECT[/REPO]] FIELD=VALUE…",
		Short: "Change limits, for later writes",
		Long: `Change limits, for later writes. Only an owner may. The fields are:

  max_inline_bytes   larger new files go to LFS
  max_file_bytes     the size of one file
  max_files          the number of files at the head
  max_tree_bytes     the head's bytes outside LFS
  max_lfs_bytes      the head's bytes in LFS
  max_stored_bytes   all that the repository stores, with its history
  max_run_bytes      what one agent run may add to that
  max_deletes        more in one write needs --allow-mass-delete
  keep_both          patterns, separated by commas, where two insertions at one place both stay
  allow_secrets      patterns, separated by commas, for files that may hold keys and tokens
  compact_after      compact once this many commits are retained
  keep_commits       the newest commits, which always stay
  keep_hours         commits younger than this always stay

text_only follows from the repository's kind, and cannot be set.`,
		Example: "  bothy contract set acme max_deletes=500 max_file_bytes=2GB keep_both='*.md,*.log'",
		Args:    cobra.MinimumNArgs(1),
	}
	name := shell.RepoFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 1 && !strings.Contains(args[0], "=") {
			*name = args[0]
			args = args[1:]
		}
		var patch models.ContractPatch
		for _, setting := range args {
			if err := set(&patch, setting); err != nil {
				return err
			}
		}
		target, err := sh.Target(*name)
		if err != nil {
			return err
		}
		contract, err := target.Repo.PatchContract(command.Context(), patch)
		return printContract(sh, contract, err)
	}
	return command
}

func set(patch *models.ContractPatch, setting string) error {
	name, value, ok := strings.Cut(setting, "=")
	name = strings.ReplaceAll(name, "-", "_")
	field, known := map[string]**int64{
		"max_inline_bytes": &patch.MaxInlineBytes, "max_file_bytes": &patch.MaxFileBytes, "max_files": &patch.MaxFiles,
		"max_tree_bytes": &patch.MaxTreeBytes, "max_lfs_bytes": &patch.MaxLFSBytes, "max_deletes": &patch.MaxDeletes,
		"max_stored_bytes": &patch.MaxStoredBytes, "max_run_bytes": &patch.MaxRunBytes,
		"compact_after": &patch.CompactAfter, "keep_commits": &patch.KeepCommits, "keep_hours": &patch.KeepHours,
	}[name]
	list := map[string]**[]string{"keep_both": &patch.KeepBoth, "allow_secrets": &patch.AllowSecrets}[name]
	switch {
	case !ok:
		return shell.Usagef("%q is not FIELD=VALUE", setting)
	case list != nil:
		patterns := []string{}
		for pattern := range strings.SplitSeq(value, ",") {
			pattern = strings.TrimSpace(pattern)
			if pattern != "" {
				patterns = append(patterns, pattern)
			}
		}
		*list = &patterns
	case !known:
		return shell.Usagef("the contract has no field %q to set", name).WithHint("bothy contract set --help lists them.")
	case strings.HasSuffix(name, "_bytes"):
		// A comma may be a decimal point, which the parser would drop.
		size, err := humanize.ParseBytes(value)
		if err != nil || size > math.MaxInt64 || strings.Contains(value, ",") {
			return shell.Usagef("%s takes a size such as 4194304, 4MiB or 1.5GB, not %q", name, value)
		}
		*field = new(int64(size))
	default:
		number, err := strconv.ParseUint(value, 10, 63)
		if err != nil {
			return shell.Usagef("%s takes a whole number, not %q", name, value)
		}
		*field = new(int64(number))
	}
	return nil
}

func printContract(sh *shell.Shell, contract models.Contract, err error) error {
	if err != nil {
		return err
	}
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	size := func(n int64) string {
		if n > 0 && n%humanize.KiByte == 0 && n%humanize.KByte != 0 {
			return number(n) + " (" + strings.Replace(humanize.IBytes(uint64(n)), ".0 ", " ", 1) + ")"
		}
		return number(n) + " (" + phrase.Size(n) + ")"
	}
	return sh.Result(contract, func() {
		sh.Columns([][]string{
			{"text_only", strconv.FormatBool(contract.TextOnly)},
			{"max_inline_bytes", size(contract.MaxInlineBytes)},
			{"max_file_bytes", size(contract.MaxFileBytes)},
			{"max_files", number(contract.MaxFiles), number(contract.Usage.Files) + " used"},
			{"max_tree_bytes", size(contract.MaxTreeBytes), phrase.Size(contract.Usage.TreeBytes) + " used"},
			{"max_lfs_bytes", size(contract.MaxLFSBytes), phrase.Size(contract.Usage.LFSBytes) + " used"},
			{"max_stored_bytes", size(contract.MaxStoredBytes), phrase.Size(contract.Usage.StoredBytes) + " used"},
			{"max_run_bytes", size(contract.MaxRunBytes)},
			{"max_deletes", number(contract.MaxDeletes)},
			{"keep_both", strings.Join(contract.KeepBoth, ",")},
			{"allow_secrets", strings.Join(contract.AllowSecrets, ",")},
			{"compact_after", number(contract.CompactAfter)},
			{"keep_commits", number(contract.KeepCommits)},
			{"keep_hours", number(contract.KeepHours)},
		})
	})
}
