package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// firefox speaks Marionette, the protocol behind Firefox's WebDriver, which needs no other program.
type firefox struct {
	t          *testing.T
	connection net.Conn
	replies    *bufio.Reader
}

func openFirefox(t *testing.T, url string) *tab {
	t.Helper()
	name := "firefox"
	if _, err := exec.LookPath("firefox-esr"); err == nil {
		name = "firefox-esr"
	}
	program, profile, address := testenv.Program(t, name, "install Firefox"), t.TempDir(), testenv.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	// Every name leads to loopback, so that the browser's own requests reach nothing.
	preferences := `user_pref("marionette.port", ` + port + `); user_pref("network.proxy.type", 0); user_pref("network.dns.forceResolve", "127.0.0.1");`
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600))
	command := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size", fmt.Sprint(desktopWidth, ",", desktopHeight))
	command.Env = append(os.Environ(), "HOME="+profile)
	testenv.EndWithTests(command)
	require.NoError(t, command.Start())
	f := &firefox{t: t}
	t.Cleanup(func() {
		if f.connection == nil || f.call("Marionette:Quit", object{}, nil) != nil {
			_ = command.Process.Kill()
		}
		_ = command.Wait()
	})
	require.Eventually(t, func() bool {
		f.connection, _ = net.Dial("tcp", address)
		return f.connection != nil
	}, harness.Patience, harness.Tick)
	f.replies = bufio.NewReader(f.connection)
	_, err := f.receive()
	require.NoError(t, err)
	require.NoError(t, f.call("WebDriver:NewSession", object{}, nil))
	require.NoError(t, f.call("WebDriver:Navigate", object{"url": url}, nil))
	return &tab{driver: f, t: t, url: url}
}

func (f *firefox) receive() ([]byte, error) {
	_ = f.connection.SetReadDeadline(time.Now().Add(harness.Patience))
	var size int
	if _, err := fmt.Fscanf(f.replies, "%d:", &size); err != nil {
		return nil, err
	}
	message := make([]byte, size)
	_, err := io.ReadFull(f.replies, message)
	return message, err
}

func (f *firefox) call(command string, parameters object, value any) error {
	request, _ := json.Marshal([]any{0, 1, command, parameters})
	fmt.Fprintf(f.connection, "%d:%s", len(request), request)
	message, err := f.receive()
	if err != nil {
		return err
	}
	var failure object
	if err := json.Unmarshal(message, &[]any{nil, nil, &failure, &struct{ Value any }{value}}); err != nil || failure == nil {
		return err
	}
	return fmt.Errorf("%s: %v", command, failure["message"])
}

func (f *firefox) evaluate(expression string) (result string, err error) {
	err = f.call("WebDriver:ExecuteScript", object{"script": "return " + expression, "args": []any{}}, &result)
	return result, err
}

func (f *firefox) press(keys string) {
	var actions []object
	for _, key := range strings.NewReplacer("\r", "\ue006", "\t", "\ue004").Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	require.NoError(f.t, f.call("WebDriver:PerformActions", object{"actions": []object{{"type": "key", "id": "keys", "actions": actions}}}, nil))
}

func (f *firefox) attach(selector string, paths ...string) {
	var found map[string]string
	require.NoError(f.t, f.call("WebDriver:FindElement", object{"using": "css selector", "value": selector}, &found))
	for _, id := range found {
		require.NoError(f.t, f.call("WebDriver:ElementSendKeys", object{"id": id, "text": strings.Join(paths, "\n")}, nil))
	}
}

func (f *firefox) picture() (picture []byte) {
	require.NoError(f.t, f.call("WebDriver:TakeScreenshot", object{"full": false}, &picture))
	return picture
}
