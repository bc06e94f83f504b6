package admin

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func createToken(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "create PROJECT --agent NAME",
		Short: "Print a token for one agent run",
		Long: `Print a token for one agent run, alone. It covers the whole project unless you give it paths, never
allows more than you may do, and cannot change contracts or members. History records its agent
and run, so that "bothy undo --run" can take the run back.

An agent can use its own token to make one for a sub-agent. That is never wider, and ends with it.`,
		Example: `  BOTHY_TOKEN=$(bothy token create acme --agent analyst --run night-7)
  bothy token create acme --agent librarian --write-path brain --write-path files/notes
  bothy token create acme --agent translator --read-path files/clients/globex`,
		Args: cobra.ExactArgs(1),
	}
	var request models.CreateAgentTokenRequest
	flags := command.Flags()
	flags.StringVar(&request.Agent, "agent", "", "the agent's `NAME` in history")
	flags.StringVar(&request.Run, "run", "", "the run's `ID` (default: made up)")
	flags.BoolVar(&request.ReadOnly, "read-only", false, "allow no writes")
	flags.StringArrayVar(&request.WritePaths, "write-path", nil, "allow writes only within `REPO[/FOLDER]`; repeatable")
	readPathFlag(command, &request.ReadPaths)
	shell.TTLFlag(command, &request.TTLSeconds, "8h")
	_ = command.MarkFlagRequired("agent") // This fails only for an unknown flag.
	command.MarkFlagsMutuallyExclusive("read-only", "write-path")
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		if project, repo, ok := strings.Cut(args[0], "/"); ok {
			return shell.Usagef("a token is for a whole project, and %q names a repository", args[0]).
				WithHint("Name %s, and limit it with --read-path %s or --write-path %[2]s.", project, repo)
		}
		token, err := client.CreateAgentToken(ctx, args[0], request)
		return secret(sh, err, token, token.Token, "Token "+token.ID+", run "+token.Run+", "+until(token.ExpiresAt)+".")
	})
}

// tokenSearch says where to look for tokens. With nothing set, it is everywhere the caller can.
type tokenSearch struct {
	project, run, user string
}

func (s *tokenSearch) flags(command *cobra.Command, verb string) {
	command.Flags().StringVar(&s.run, "run", "", verb+" the agent tokens of the run `ID`")
	command.Flags().StringVar(&s.user, "user", "", "look among the own tokens of `USER`")
	command.MarkFlagsMutuallyExclusive("run", "user")
}

// lists returns the lists that hold the tokens: a user's own, and each project's.
func (s tokenSearch) lists(ctx context.Context, client *bothy.Client) ([]iter.Seq2[models.Token, error], error) {
	params := models.ListAgentTokensParams{Run: shell.Optional(s.run)}
	var lists []iter.Seq2[models.Token, error]
	if s.project != "" && s.user != "" {
		return nil, shell.Usagef("--user is for a user's own tokens, which belong to no project").WithHint("Leave out the project, or --user.")
	}
	if s.project == "" && s.user == "" {
		// An agent has only its sub-agents' tokens, which are in its own project.
		me, err := client.Me(ctx)
		if err != nil {
			return nil, err
		}
		s.project = me.Token.Project
	}
	if s.project != "" {
		return append(lists, client.AgentTokens(ctx, s.project, params)), nil
	}
	if s.run == "" {
		user, err := userIn(ctx, client, []string{s.user})
		lists = append(lists, client.UserTokens(ctx, user))
		if err != nil || s.user != "" {
			return lists, err
		}
	}
	projects, err := bothy.Collect(client.Projects(ctx, models.ListProjectsParams{}))
	for _, project := range projects {
		lists = append(lists, client.AgentTokens(ctx, project.Name, params))
	}
	if err != nil || s.run == "" {
		return lists, err
	}
	// A run that is revoked must not come back with a project that is undeleted.
	projects, err = bothy.Collect(client.Projects(ctx, models.ListProjectsParams{Deleted: new(true)}))
	for _, project := range projects {
		lists = append(lists, underID(client.AgentTokens(ctx, project.ID, params), project.ID))
	}
	return lists, err
}

// underID names a deleted project's tokens by its id, since another project may have its name.
func underID(tokens iter.Seq2[models.Token, error], projectID string) iter.Seq2[models.Token, error] {
	return func(yield func(models.Token, error) bool) {
		for token, err := range tokens {
			token.Project = projectID
			if !yield(token, err) {
				return
			}
		}
	}
}

func (s tokenSearch) tokens(ctx context.Context, client *bothy.Client) iter.Seq2[models.Token, error] {
	return func(yield func(models.Token, error) bool) {
		lists, err := s.lists(ctx, client)
		if err != nil {
			yield(models.Token{}, err)
			return
		}
		for _, list := range lists {
			for token, err := range list {
				if !yield(token, err) || err != nil {
					return
				}
			}
		}
	}
}

func listTokens(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "list [PROJECT]",
		Short: "List a project's agent tokens, or every token that you can revoke",
		Args:  cobra.MaximumNArgs(1),
	}
	var search tokenSearch
	search.flags(command, "list")
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		search.project = strings.Join(args, "")
		return shell.Table(sh, search.tokens(ctx, client), limit, "No tokens", func(token models.Token) []string {
			allows := cmp.Or(token.Label, "user token")
			if token.Project != "" {
				allows = token.Project + ", " + shell.Allows(token)
			}
			if token.MintedBy != "" {
				allows += ", made by " + token.MintedBy
			}
			return []string{token.ID, phrase.Who(token.User, token.Agent, token.Run), allows, until(token.ExpiresAt), lastUsed(token)}
		})
	})
}

func revokeTokens(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "revoke [PROJECT] ID|--run ID",
		Short: "Revoke a token, or all those of a run",
		Long: `Revoke a token, or all those of a run, in PROJECT or wherever you can see them.
Their uploads and streams end within five seconds.`,
		Example: "  bothy token revoke --run night-7",
		Args:    cobra.MaximumNArgs(2),
	}
	var search tokenSearch
	search.flags(command, "revoke")
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		var id string
		if search.run == "" && len(args) > 0 {
			id = args[len(args)-1]
			args = args[:len(args)-1]
		}
		if id == "" && search.run == "" || len(args) > 1 {
			return shell.Usagef("name one token by its id, or one run with --run")
		}
		search.project = strings.Join(args, "")
		ids, err := revokeMatching(ctx, client, search, id)
		if err == nil && len(ids) == 0 {
			// The error does not quote the argument, which may be the token itself.
			failure := shell.Failf("you can see no such token").WithHint("bothy token list shows ids and runs.")
			failure.Code = bothy.CodeNotFound
			return failure
		}
		return revoked(sh, err, ids...)
	})
}

func revokeMatching(ctx context.Context, client *bothy.Client, search tokenSearch, id string) ([]string, error) {
	var ids []string
	for token, err := range search.tokens(ctx, client) {
		switch {
		case err != nil:
		case id != "" && token.ID != id:
			continue
		case token.Project != "":
			err = client.RevokeAgentToken(ctx, token.Project, token.ID)
		default:
			err = client.RevokeUserToken(ctx, token.User, token.ID)
		}
		// A sub-agent's token has ended with its agent's.
		if slices.Contains(ids, token.MintedBy) && bothy.HasCode(err, bothy.CodeNotFound) {
			err = nil
		}
		ids = append(ids, token.ID)
		if err != nil || id != "" {
			return ids, err
		}
	}
	return ids, nil
}

func revoked(sh *shell.Shell, err error, ids ...string) error {
	return done(sh, err, map[string][]string{"revoked": ids}, "Revoked %s", strings.Join(ids, ", "))
}
