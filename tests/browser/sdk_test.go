package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

const pageWithTheSDK = `<div id="app" aria-busy="false"></div><script type="module">
import { Client, ConflictError } from "/sdk.js";
const repo = new Client({ url: %q, token: %q }).repo("acme");
const events = repo.events({ after: 0 });
const sent = Uint8Array.from({ length: 2e6 }, (_, i) => i * 7);
await repo.upload("a.bin", new Blob([sent]));
const { bytes, version } = await repo.read("a.bin");
const refusal = await repo.write("a.bin", "blind").catch((error) => error);
const event = (await events.next()).value;
await events.return();
await repo.submit([await repo.stage("b.png", new Blob([sent.subarray(1)], { type: "image/png" }))]);
window.result = [bytes.length === sent.length && bytes.every((byte, i) => byte === sent[i]), version, refusal instanceof ConflictError, event.changes.at(-1).path].join(" ");
</script>`

func TestTheTypeScriptSDKInAPageOfAnotherOrigin(t *testing.T) {
	runTheSDKInAPage(t, func(string) harness.Options { return harness.Options{} })
}

// runTheSDKInAPage starts a server with the options for the page's origin, and lets that origin call it.
func runTheSDKInAPage(t *testing.T, optionsFor func(origin string) harness.Options) {
	testenv.DependOn(t, "clients/typescript/src")
	bundle := exec.CommandContext(t.Context(), "node_modules/.bin/esbuild", "src/index.ts", "--bundle", "--format=esm",
		`--tsconfig-raw={"compilerOptions": {"baseUrl": ".", "paths": {"#platform": ["./src/platform/browser.ts"]}}}`)
	bundle.Dir = testenv.TypeScript(t)
	sdk, err := bundle.Output()
	require.NoError(t, err)
	routes := http.NewServeMux()
	site := httptest.NewServer(routes)
	defer site.Close()
	options := optionsFor(site.URL)
	options.Flags = append(options.Flags, "--cors-origin", site.URL)
	server := harness.Start(t, options)
	server.Admin().CreateProject("acme")
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, pageWithTheSDK, server.URL, server.AdminToken())
	})
	routes.HandleFunc("/sdk.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = w.Write(sdk)
	})
	assert.Equal(t, "true 1 true a.bin", await[string](openTab(t, site.URL), "window.result"))
}
