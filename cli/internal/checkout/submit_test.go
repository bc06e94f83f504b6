package checkout_test

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestRequests(t *testing.T) {
	t.Parallel()
	server := newServer(t)

	t.Run("a copy sends nothing that was ignored", func(t *testing.T) {
		p := server.project(t, files{"d/.gitignore": "*.tmp\n"})
		p.contract(models.ContractPatch{AllowSecrets: &[]string{".env"}})
		s := p.checkout()
		s.write(files{"d/.gitignore": "creds.json\n", "d/creds.json": "secret", ".env": "secret\n", "a.md": "mine\n"})
		p.put(files{"d/.gitignore": "build/\n", ".env": "theirs\n"})
		report, err := s.try(func(c *checkout.Checkout) error {
			return c.Submit(t.Context(), checkout.SubmitOptions{Message: "Leaving", OnConflict: checkout.Copy})
		})
		require.NoError(t, err)
		assert.NotContains(t, fmt.Sprint(p.head()), "secret")
		assert.Equal(t, "mine\n", p.head()["a.md"])
		require.Len(t, report.Backups, 1)
		assert.Equal(t, "secret\n", s.read(report.Backups[0].As))
		s.submit()
		assert.NotContains(t, fmt.Sprint(p.head()), "secret")
	})

	t.Run("small commands make few requests", func(t *testing.T) {
		p := server.project(t, files{"a.md": "1\n"})
		s := p.checkout()
		made := func(command func()) []string {
			s.requests = nil
			command()
			return s.requests
		}
		assert.Equal(t, []string{"snapshot"}, s.requests)
		assert.Equal(t, []string{"snapshot"}, made(func() { s.sync() }))
		assert.Empty(t, made(func() { s.submit() }))
		s.append("a.md", "alone\n")
		assert.Equal(t, []string{"submit"}, made(func() { s.submit() }))
		s.append("a.md", "2\n")
		p.put(files{"b.md": "1\n"})
		assert.Empty(t, made(func() { s.status() }))
		assert.Equal(t, []string{"submit", "snapshot"}, made(func() { s.submit() }))

		p.put(files{"page.html": "<p>Hello</p>"})
		report := s.run(func(c *checkout.Checkout) error {
			return c.Sync(t.Context(), checkout.SyncOptions{WaitParsed: harness.Patience})
		})
		require.Equal(t, 1, report.Documents.Ready)
		assert.Equal(t, []string{"snapshot"}, made(func() { s.sync() }))
		s.remove("_parsed/page.html.txt")
		assert.Equal(t, []string{"snapshot", "texts"}, made(func() { s.sync() }))
	})

	t.Run("text that cannot be fetched fails nothing, and comes later", func(t *testing.T) {
		p := server.project(t, files{"page.html": "<p>Hello</p>"})
		s := p.folder()
		s.network = func(request *http.Request) (*http.Response, error) {
			if strings.HasSuffix(request.URL.Path, "/manifest") {
				return nil, syscall.ECONNRESET
			}
			return http.DefaultTransport.RoundTrip(request)
		}
		assert.Len(t, s.create().Warnings, 1)
		s.network = nil
		s.run(func(c *checkout.Checkout) error {
			return c.Sync(t.Context(), checkout.SyncOptions{WaitParsed: harness.Patience})
		})
		assert.Contains(t, s.read("_parsed/page.html.txt"), "Hello")
	})

	t.Run("more text than one request holds lands as several versions", func(t *testing.T) {
		p := server.project(t, files{"old.md": "1\n"})
		s := p.checkout()
		s.remove("old.md")
		for i := range 17 {
			s.write(files{fmt.Sprintf("data/%d.csv", i): fmt.Sprintln(i) + strings.Repeat("0123456789", 400)})
		}
		assert.Len(t, s.submitWith(checkout.SubmitOptions{RequestBytes: 60_000}).Landings, 2)
		assert.Empty(t, s.status())
		contract, err := p.repo.Contract(t.Context())
		require.NoError(t, err)
		assert.EqualValues(t, 17+2, contract.Usage.Files)
		assert.Zero(t, contract.Usage.LFSBytes)
	})

	t.Run("a binary that changes during its upload is read again", func(t *testing.T) {
		p := server.project(t, nil)
		s := p.checkout()
		s.write(files{"a.bin": "\x00one"})
		s.network = func(request *http.Request) (*http.Response, error) {
			if len(s.requests) == 2 {
				s.write(files{"a.bin": "\x00two"})
			}
			return http.DefaultTransport.RoundTrip(request)
		}
		s.submit()
		assert.Equal(t, files{"a.bin": "\x00two"}, p.head())
	})

	t.Run("a checkout sleeps through three compactions", func(t *testing.T) {
		p := server.project(t, files{"log.md": "start\n", "same.md": "1\n", "gone.md": "1\n"})
		p.contract(models.ContractPatch{CompactAfter: new(int64(3)), KeepCommits: new(int64(1)), KeepHours: new(int64(0))})
		s := p.checkout()
		s.write(files{"log.md": "start\nmine\n", "same.md": "mine\n"})
		p.change(deletion("gone.md"))
		for round := range 3 {
			p.put(files{"same.md": "2\n"})
			p.put(files{"same.md": "1\n"})
			p.put(files{"log.md": fmt.Sprintf("start\n%d\n", round)})
			head := p.version()
			require.Eventually(t, func() bool {
				state, err := p.repo.StartCompaction(t.Context())
				return err == nil && state.OldestVersion >= head-2
			}, harness.Patience, harness.Tick)
		}
		assert.Empty(t, s.submit().Conflicts)
		assert.Equal(t, files{"log.md": "start\n2\nmine\n", "same.md": "mine\n"}, p.head())
		assert.Equal(t, p.head(), s.disk())
	})
}

func TestACredentialThatExpiresBeforeTheSubmitIsRenewed(t *testing.T) {
	t.Parallel()
	server := &server{Server: harness.Start(t, harness.Options{Flags: []string{"--credential-lifetime", "3s"}})}
	p := server.project(t, nil)
	s := p.folder()
	client, err := bothy.New(server.URL, server.AdminToken(), bothy.WithAlwaysLocate(), bothy.WithTransport(s))
	require.NoError(t, err)
	config := checkout.Config{Connect: func(checkout.Location) (*bothy.Client, error) { return client, nil }}
	_, err = checkout.Create(t.Context(), s.location(), config, checkout.SyncOptions{})
	require.NoError(t, err)

	// A credential issued now expires no sooner than the checkout's, so wait for that one.
	time.Sleep(time.Until(server.Admin().Locate(p.repo.String()).ExpiresAt))
	s.requests = nil
	s.write(files{"a.md": "late\n"})
	_, err = checkout.Run(t.Context(), s.root, config, func(c *checkout.Checkout) error { return c.Submit(t.Context(), checkout.SubmitOptions{}) })
	require.NoError(t, err)
	assert.Equal(t, "locate", s.requests[0])
	assert.Equal(t, files{"a.md": "late\n"}, p.head())
}
