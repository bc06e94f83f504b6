package main

import (
	"log/slog"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/server/internal/app"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/httpx/ratelimit"
	"bothy.example/bothy/server/internal/repo/ask"
	"bothy.example/bothy/worker"
)

func newServe() *cobra.Command {
	config := app.Config{Version: version, Memory: budget.DefaultMemory}
	var level slog.Level
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the server",
		Long: `Run the server. With no flags it keeps everything in one folder, and needs only git.

The first start creates the user "admin", and writes its token to admin.token in
the data folder. With --redis, that token is for setting up, and expires after a day.
Logs go to standard error as JSON. SIGTERM finishes the requests under way, and then stops.

Each flag has a variable: --public-url is BOTHYD_PUBLIC_URL. S3 reads the standard
AWS_ variables, and a cell with --control-url reads BOTHYD_CELL_TOKEN. The key for --model-url
is in BOTHYD_MODEL_KEY, and the secret for --oidc-client-id in BOTHYD_OIDC_CLIENT_SECRET.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := config.Validate(); err != nil {
				return err
			}
			if os.Getenv("GOMEMLIMIT") == "" {
				// Left alone, Go lets garbage grow to the size of all that is in use.
				debug.SetMemoryLimit(config.Memory * 2 / 3)
			}
			self, err := os.Executable()
			if err != nil {
				return asRunError(err)
			}
			config.ParserCommand = []string{self, parserCommand}
			config.CellToken = os.Getenv("BOTHYD_CELL_TOKEN")
			config.Model.Key = os.Getenv("BOTHYD_MODEL_KEY")
			config.OIDC.ClientSecret = strings.TrimSpace(os.Getenv("BOTHYD_OIDC_CLIENT_SECRET"))
			ctx, stop := cancelOnSignal(command.Context())
			defer stop()
			return asRunError(app.Serve(ctx, config, newLogger(level), command.OutOrStdout()))
		},
	}
	flags := command.Flags()
	flags.StringVar(&config.Listen, "listen", defaultListen, "the `address` to listen on; port 0 picks a free one")
	flags.StringVar(&config.PublicURL, "public-url", "", "the `URL` at which clients reach this cell (default: the one that each client used)")
	addStorageFlags(flags, &config.Storage)
	flags.BoolVar(&config.RelayLFS, "relay-lfs", false, "pass large files through this server, for clients that cannot reach S3")
	flags.StringSliceVar(&config.Roles, "roles", app.AllRoles(), "the `roles` that this process plays")
	flags.StringVar(&config.ControlURL, "control-url", "", "the control plane's `URL`, for a process without that role")
	flags.StringVar(&config.AdvertiseURL, "advertise-url", "", "the `URL` at which proxies reach this replica (default: where it listens)")
	flags.StringVar(&config.TLSCert, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `file`")
	flags.StringVar(&config.TLSKey, "tls-key", "", "the PEM `file` with that certificate's key")
	flags.StringSliceVar(&config.CORSOrigins, "cors-origin", nil, "let pages of this `origin` call the API with a token; may be repeated")
	flags.StringVar(&config.OIDC.Issuer, "oidc-issuer", "", "let people sign in at the OpenID Connect provider with this issuer `URL`")
	flags.StringVar(&config.OIDC.ClientID, "oidc-client-id", "", "this server's client `ID` at that provider")
	flags.BoolVar(&config.OIDCSignUp, "oidc-signup", false, "give an account to anyone who signs in there, even without an invitation")
	flags.IntVar(&config.RateLimit, "rate-limit", ratelimit.Default, "how many `requests` a second one token may make of this process; 0 for no limit")
	flags.Var((*byteSize)(&config.Memory), "memory", "the `size` of memory that this process may use, apart from Git and the parsers")
	flags.IntVar(&config.Parsers, "parsers", 0, "how many documents to parse at once (default: one per core, from 2 to 8)")
	flags.StringVar(&config.OCRLanguages, "ocr-languages", worker.DefaultOCRLanguages, "the languages of scans, by tesseract's names, such as eng+deu")
	flags.StringVar(&config.Model.URL, "model-url", "", "the `URL` of an OpenAI-compatible endpoint, which answers questions from the files that it is sent")
	flags.StringVar(&config.Model.Model, "model", "", "the `name` of that endpoint's model")
	flags.DurationVar(&config.Model.Time, "model-time", ask.DefaultTime, "how long one question may take")
	flags.TextVar(&level, "log-level", slog.LevelInfo, "the least `level` to log: debug, info, warn or error")
	addTestFlags(flags, &config)
	return command
}
