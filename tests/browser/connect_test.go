package browser

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// allowNotes gives the application that waits on the consent page the right to write in one folder.
func (w workspace) allowNotes() {
	w.see("Connect Chat?", "A program on this computer (127.0.0.1) asks to work as an agent for mira")
	w.choose("Can see", "Only some folders")
	w.click("Allow")
	w.see("o folder is chosen")
	w.clickLabelled("files/notes")
	w.choose("Access", "Read and write")
	w.screenshot("consent")
	w.click("Allow")
}

// connectInGo runs the official Go client from discovery on. Person does what happens on the consent page.
func (w workspace) connectInGo(person func()) (*mcp.ClientSession, error) {
	returned := make(chan url.Values, 1)
	back := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/back" {
			returned <- r.URL.Query()
		}
	}))
	defer back.Close()
	addresses := make(chan string, 1)
	var asked atomic.Bool
	ctx, cancel := context.WithTimeout(w.t.Context(), 2*harness.Patience)
	w.t.Cleanup(cancel)
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Chat", RedirectURIs: []string{back.URL + "/back"}},
		},
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			if asked.Swap(true) {
				return nil, errors.New("the person has been asked already")
			}
			addresses <- args.URL
			select {
			case answer := <-returned:
				return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		},
	})
	require.NoError(w.t, err)
	var session *mcp.ClientSession
	done := make(chan error, 1)
	go func() {
		var err error
		session, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
			Connect(ctx, &mcp.StreamableClientTransport{Endpoint: w.server.URL + "/mcp", OAuthHandler: handler}, nil)
		done <- err
	}()
	select {
	case address := <-addresses:
		w.do(chromedp.Navigate(address))
		person()
	case err := <-done:
		require.Fail(w.t, "the client never asked for consent", "%v", err)
	}
	err = <-done
	return session, err
}

func TestAnMCPClientConnectsEditsAndIsUndone(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	w := workspace{openTab(t, server.URL), server, server.Admin().CreateUser("mira")}
	w.mira.CreateProject("acme")
	put(w.mira, "Start", files{"notes/plan.md": "Launch in May.\n", "pay/salaries.csv": "name,pay\n"})
	session, err := w.connectInGo(func() {
		w.fill("Token", w.mira.Token+"\r")
		w.allowNotes()
	})
	require.NoError(t, err)
	defer session.Close()
	call := func(tool string, arguments map[string]any) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		require.NoError(t, err)
		return result.Content[0].(*mcp.TextContent).Text
	}
	assert.NotContains(t, call("list", map[string]any{"recursive": true}), "salaries")
	assert.Contains(t, call("edit", map[string]any{"path": "notes/plan.md", "old": "May", "new": "June", "base": 1}), "Saved as version 2")

	w.do(chromedp.Navigate(server.URL + "/" + pages + "history"))
	w.see("chat", "Edit notes/plan.md")
	w.click("Undo run…")
	w.click("Undo the run")
	w.see("Undone in v3")
	assert.Equal(t, "Launch in May.\n", w.read("notes/plan.md"))

	w.open(pages + "agents")
	w.see("connected to 127.0.0.1, for mira", "Sees only files/notes")
	w.screenshot("agents-connected")
	agents := harness.Decode[models.TokenPage](w.mira.Do(http.MethodGet, "/projects/acme/tokens", nil)).Items
	require.Len(t, agents, 1)
	assert.NotNil(t, agents[0].LastUsedAt)
}

func TestTheOtherOfficialClientsConnect(t *testing.T) {
	for language, client := range map[string]func(*testing.T, string) *exec.Cmd{
		"python": func(t *testing.T, url string) *exec.Cmd {
			command := exec.CommandContext(t.Context(), testenv.Python(t), testenv.DependOn(t, "tests/browser/testdata/mcpclient.py"), url)
			testenv.EndWithTests(command)
			return command
		},
		"typescript": func(t *testing.T, url string) *exec.Cmd { return testenv.Node(t, "testdata/mcpclient.mjs", url) },
	} {
		t.Run(language, func(t *testing.T) {
			w := newWorkspace(t)
			put(w.mira, "Start", files{"notes/plan.md": "Launch in May.\n"})
			command := client(t, w.server.URL+"/mcp")
			var complaints bytes.Buffer
			command.Stderr = &complaints
			output, err := command.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, command.Start())
			lines := bufio.NewReader(output)
			address, _, err := lines.ReadLine()
			if err == nil {
				w.do(chromedp.Navigate(string(address)))
				w.allowNotes()
			}
			result, _ := io.ReadAll(lines)
			require.NoError(t, command.Wait(), "%s", &complaints)
			assert.Contains(t, string(result), "Saved as version 2")
			assert.Equal(t, "Launch in June.\n", w.read("notes/plan.md"))
		})
	}
}

func TestRefusingMakesNoAgent(t *testing.T) {
	w := newWorkspace(t)
	_, err := w.connectInGo(func() { w.click("Refuse") })
	require.Error(t, err)
	assert.Empty(t, harness.Decode[models.TokenPage](w.mira.Do(http.MethodGet, "/projects/acme/tokens", nil)).Items)
}

func TestAnUploadLinkWorksInABrowser(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	w := workspace{openTab(t, server.URL), server, server.Admin().CreateUser("mira")}
	w.mira.CreateProject("acme")
	request := models.CreateFileLinkRequest{Repo: "files", Path: "in/q3.csv", Upload: true}
	w.do(chromedp.Navigate(harness.Decode[models.FileLink](w.agent("chat", "r1").Do(http.MethodPost, "/projects/acme/links", request).Want(http.StatusCreated)).URL))
	w.see("It will be saved as in/q3.csv in acme/files")
	w.do(chromedp.SetUploadFiles("input[type=file]", []string{filepath.Join(onDisk(t, files{"mine.csv": "a,b\n"}), "mine.csv")}))
	w.screenshot("upload-link")
	w.click("Upload")
	w.see("Saved as version 1")
	assert.Equal(t, "a,b\n", w.read("in/q3.csv"))
}
