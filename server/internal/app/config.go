package app

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/oidc"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/ask"
	"bothy.example/bothy/server/internal/storage"
)

// The parts that one process can play.
const (
	roleControl = "control"
	roleProxy   = "proxy"
	roleGit     = "git"
	roleWorker  = "worker"
)

// AllRoles is what a process plays unless told otherwise.
func AllRoles() []string { return []string{roleControl, roleProxy, roleGit, roleWorker} }

// Config describes one serving process. A zero duration means the default.
type Config struct {
	Storage storage.Config
	Roles   []string

	Listen          string
	PublicURL       string
	AdvertiseURL    string
	TLSCert, TLSKey string
	CORSOrigins     []string
	RelayLFS        bool
	RateLimit       int
	// Memory is how many bytes the process may use. Zero means budget.DefaultMemory.
	Memory int64

	OIDC       oidc.Config
	OIDCSignUp bool

	ControlURL string
	// CellToken replaces the data folder's cell.token.
	CellToken string

	// ParserCommand starts a process that calls worker.RunChild.
	ParserCommand []string
	Parsers       int
	Model         ask.Config
	OCRLanguages  string
	Version       string

	CredentialLifetime  time.Duration
	LinkLifetime        time.Duration
	CollectionGrace     time.Duration
	MaintenanceInterval time.Duration
	UndeleteWindow      time.Duration
	StallTimeout        time.Duration
	BudgetPatience      time.Duration
	WorkLimit           time.Duration
	KeepAlive           time.Duration
	CrashAt             string
}

func (c *Config) plays(roles ...string) bool {
	return slices.ContainsFunc(roles, func(role string) bool { return slices.Contains(c.Roles, role) })
}

// servedCell is empty unless this process can answer for its cell's repositories.
func (c *Config) servedCell() string {
	if c.plays(roleProxy, roleGit) {
		return c.Storage.Cell
	}
	return ""
}

// Validate tidies what people type, and says which flags do not fit together.
func (c *Config) Validate() error {
	for i, role := range c.Roles {
		c.Roles[i] = strings.TrimSpace(role)
		if !slices.Contains(AllRoles(), c.Roles[i]) {
			return fmt.Errorf("--roles: %q is not one of %s", role, strings.Join(AllRoles(), ", "))
		}
	}
	err := cmp.Or(
		flagError("cell", control.CheckName("cell", c.Storage.Cell)),
		cleanURL("public-url", &c.PublicURL),
		cleanURL("advertise-url", &c.AdvertiseURL),
		cleanURL("control-url", &c.ControlURL),
	)
	for i := range c.CORSOrigins {
		if c.CORSOrigins[i] != "*" {
			err = cmp.Or(err, cleanURL("cors-origin", &c.CORSOrigins[i]))
		}
	}
	return cmp.Or(err, c.checkCombination(), c.checkOIDC())
}

func (c *Config) checkCombination() error {
	switch {
	case c.Storage.Data == "":
		return errors.New("--data is empty: name a folder")
	case len(c.Roles) == 0:
		return fmt.Errorf("--roles is empty: name some of %s", strings.Join(AllRoles(), ", "))
	case c.plays(roleControl) && c.ControlURL != "":
		return errors.New("--control-url names another control plane, but this process is one too: add --roles proxy,git,worker")
	case !c.plays(roleControl) && c.servedCell() != "" && c.ControlURL == "":
		return errors.New("without the control role, the proxy and git roles need --control-url")
	case c.plays(roleProxy) != c.plays(roleGit) && c.Storage.Redis == "":
		return errors.New("the proxy and git roles can run apart only with --redis, through which they find each other")
	case c.Storage.S3Bucket == "" && (c.Storage.S3Endpoint != "" || c.Storage.S3PublicEndpoint != ""):
		return errors.New("an S3 endpoint needs --s3-bucket")
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case c.RateLimit < 0:
		return errors.New("--rate-limit cannot be negative: 0 turns it off")
	case c.Memory != 0 && c.Memory < budget.MinMemory:
		return fmt.Errorf("--memory must be at least %d GiB", budget.MinMemory>>30)
	case (c.Model.URL == "") != (c.Model.Model == ""):
		return errors.New("--model-url and --model go together")
	case c.Model.URL != "" && !isPlainWebURL(c.Model.URL):
		return errors.New("--model-url must be an http or https URL such as http://127.0.0.1:8080/v1, with any key in BOTHYD_MODEL_KEY and not in the URL")
	case c.Model.Time < 0:
		return errors.New("--model-time cannot be negative")
	case c.Parsers < 0:
		return errors.New("--parsers cannot be negative")
	}
	return nil
}

func (c *Config) checkOIDC() error {
	switch {
	case (c.OIDC.Issuer == "") != (c.OIDC.ClientID == ""):
		return errors.New("--oidc-issuer and --oidc-client-id go together")
	case c.OIDC.Issuer == "" && c.OIDCSignUp:
		return errors.New("--oidc-signup needs --oidc-issuer")
	case c.OIDC.Issuer != "" && !oidc.IsSafeIssuer(c.OIDC.Issuer):
		return errors.New("--oidc-issuer must be an https URL such as https://login.example.com, or an http one on this machine")
	}
	return nil
}

func isPlainWebURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "" && parsed.User == nil && parsed.RawQuery == ""
}

func cleanURL(flag string, address *string) error {
	*address = strings.TrimRight(strings.TrimSpace(*address), "/")
	if *address == "" {
		return nil
	}
	return flagError(flag, control.CheckBaseURL(*address))
}

func flagError(flag string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--%s: %w. %s", flag, err, problem.From(err).Hint)
}
