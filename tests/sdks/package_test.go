package sdks

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

func asAdmin(command *exec.Cmd, server *harness.Server) *exec.Cmd {
	command.Env = append(os.Environ(), "BOTHY_URL="+server.URL, "BOTHY_TOKEN="+server.AdminToken())
	return command
}

func TestTheMemoryToolInTypeScript(t *testing.T) {
	dir := compileTypeScript(t)
	assert.Regexp(t, `# pass [1-9]`, run(t, asAdmin(node(t, dir, "--test-reporter=tap", "test/memory.test.js"), harness.Start(t, harness.Options{}))))
}

// The manual's examples are type-checked and run in a program that has installed the package. Nothing is downloaded.
func TestTheTypeScriptManualWithTheInstalledPackage(t *testing.T) {
	source, modules := t.TempDir(), filepath.Join(testenv.TypeScript(t), "node_modules")
	copyTypeScript(t, source)
	require.NoError(t, os.Symlink(modules, filepath.Join(source, "node_modules")))
	packed := strings.Fields(run(t, program(t, source, "npm", "pack", "--silent", "--offline")))
	app := install(t, filepath.Join(source, packed[len(packed)-1]))
	write := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(app, name), []byte(text), 0o600))
	}

	manual, err := os.ReadFile(testenv.DependOn(t, "docs/typescript.md"))
	require.NoError(t, err)
	matches := func(pattern, text string) (found []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
		return found
	}
	examples := strings.Join(matches("(?ms)^```ts\n(.*?)^```", string(manual)), "\n")
	write("main.ts", examples)
	write("q3.rtf", `{\rtf1\ansi Net revenue rose to 4,287.\par}`)
	run(t, node(t, app, filepath.Join(modules, "typescript/bin/tsc"), "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022",
		"--typeRoots", filepath.Join(modules, "@types"), "--types", "node", "main.ts"))

	server := harness.Start(t, harness.Options{})
	server.Admin().CreateProject("acme")
	printed := matches(`(?m)^ *console\.log\(.*\); // (.*)$`, examples)
	require.NotEmpty(t, printed)
	assert.Equal(t, strings.Join(printed, "\n")+"\n", run(t, asAdmin(node(t, app, "main.js"), server)))
}

func TestTheTypeScriptPackageInstallsFromGit(t *testing.T) {
	clone := t.TempDir()
	copyTypeScript(t, filepath.Join(clone, "clients", "typescript"))
	manifest, err := os.ReadFile(testenv.DependOn(t, "package.json"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(clone, "package.json"), manifest, 0o600))
	// With pinned versions, npm need not ask a registry.
	run(t, program(t, clone, "cp", "clients/typescript/package-lock.json", "."))
	require.NoError(t, os.WriteFile(filepath.Join(clone, ".gitignore"), []byte("/clients/typescript/dist/\nnode_modules/\n"), 0o600))
	for _, command := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -m Test"} {
		run(t, program(t, clone, "git", strings.Fields(command)...))
	}
	app := install(t, "git+file://"+clone)
	assert.Equal(t, "function\n", run(t, node(t, app, "--input-type=module", "--eval", `console.log(typeof (await import("bothy")).Client)`)))
}

// install returns a new program that has a package. All else comes from npm's cache, which "make node-modules" has filled.
func install(t *testing.T, spec string) string {
	app := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(app, "package.json"), []byte(`{"type": "module"}`), 0o600))
	run(t, program(t, app, "tar", "-czf", "hashes.tgz", "-C", filepath.Join(testenv.TypeScript(t), "node_modules", "@noble"), "hashes"))
	npm := program(t, app, "npm", "install", "./hashes.tgz", spec)
	npm.Env = append(os.Environ(), "npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false")
	run(t, npm)
	return app
}
