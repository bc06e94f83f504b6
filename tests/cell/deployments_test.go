package cell_test

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"bothy.example/bothy/internal/blob/blobtest"
	"bothy.example/bothy/internal/blob/s3store"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

var (
	variablePattern = regexp.MustCompile(`BOTHYD_[A-Z0-9_]+`)
	commandPattern  = regexp.MustCompile("bothyd serve((?:\\\\\n|[^\n`])*)")
	flagPattern     = regexp.MustCompile(`--[a-z0-9-]+`)
)

func readDeployment(t *testing.T, name string) string {
	content, err := os.ReadFile(filepath.Join(testenv.ModuleRoot(t), "deployments", name))
	require.NoError(t, err)
	return string(content)
}

// bothyd would silently ignore a misspelt variable, so the test checks each one against --help.
func TestDeploymentsParseAndUseOnlyRealSettings(t *testing.T) {
	help, err := harness.Command(t, "serve", "--help").Output()
	require.NoError(t, err)
	known := append(flagPattern.FindAllString(string(help), -1), variablePattern.FindAllString(string(help), -1)...)
	for _, flag := range flagPattern.FindAllString(string(help), -1) {
		known = append(known, "BOTHYD_"+strings.ToUpper(strings.ReplaceAll(flag[2:], "-", "_")))
	}

	names := []string{"../docs/cells.md", "../docs/deployment.md"}
	require.NoError(t, fs.WalkDir(os.DirFS(filepath.Join(testenv.ModuleRoot(t), "deployments")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	var checked int
	for _, name := range names {
		content := readDeployment(t, name)
		used := variablePattern.FindAllString(content, -1)
		for _, command := range commandPattern.FindAllString(content, -1) {
			used = append(used, flagPattern.FindAllString(command, -1)...)
		}
		assert.Subset(t, known, used, name)
		checked += len(used)
		if filepath.Ext(name) == ".yaml" {
			assert.NoError(t, parseAll(content), name)
		} else if filepath.Ext(name) == ".json" {
			assert.True(t, json.Valid([]byte(content)), name)
		}
	}
	require.NotZero(t, checked)
}

func parseAll(documents string) (err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(documents)); err == nil; {
		err = decoder.Decode(new(any))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// The replicas run as plain processes, with the settings of the Compose file except for addresses and secrets.
func TestTheComposeCellsSettingsWork(t *testing.T) {
	t.Parallel()
	redis := services.Redis(t, "--requirepass", "password")
	store := services.S3(t)
	text := regexp.MustCompile(`\$\{REDIS_PASSWORD.*?}`).ReplaceAllString(readDeployment(t, "compose/cell.yaml"), "password")
	text = regexp.MustCompile(`\$\{\w+:-(.*?)}`).ReplaceAllString(text, "$1")
	text = strings.NewReplacer("redis:6379", redis.Address, "s3:7070", store.Address, "127.0.0.1:7070", store.Address).Replace(text)
	var compose struct {
		Services map[string]struct{ Environment map[string]string }
	}
	require.NoError(t, yaml.Unmarshal([]byte(text), &compose))

	options := harness.Options{Data: t.TempDir(), Front: harness.NewFront(t)}
	var replica *harness.Server
	for _, service := range []string{"replica-1", "replica-2"} {
		options.Env = nil
		for name, value := range compose.Services[service].Environment {
			options.Env = append(options.Env, name+"="+value)
		}
		options.Env = append(options.Env, store.Env()...)
		replica = harness.Start(t, options)
	}
	admin := replica.Admin()
	admin.CreateProject("acme")
	admin.Do(http.MethodPut, route("acme", "file?path=picture.png"), randomBinary()).Want(http.StatusOK)
	location := admin.Do(http.MethodGet, route("acme", "file?path=picture.png&direct=true"), nil).Header.Get("Location")
	require.Contains(t, location, store.Endpoint+"/"+store.Bucket+"/")
	require.NoFileExists(t, filepath.Join(options.Data, "ledger.db"))
}

// The test runs the command that the Dockerfile gives, with the variable that the image sets.
func TestTheImagesHealthCheckWorksWithAndWithoutTLS(t *testing.T) {
	t.Parallel()
	var words []string
	require.NoError(t, json.Unmarshal([]byte(regexp.MustCompile(`HEALTHCHECK .* CMD (.*)`).FindStringSubmatch(readDeployment(t, "Dockerfile"))[1]), &words))
	require.Equal(t, "bothyd", words[0])
	cert, key := testenv.SelfSigned(t, "bothy.test")
	for _, flags := range [][]string{nil, {"--tls-cert", cert, "--tls-key", key}} {
		redis := services.Redis(t)
		server := harness.Start(t, harness.Options{Flags: append(flags, "--roles", "control", "--redis", redis.URL), Unready: true})
		check := func(wantStatus int) string {
			command := harness.Command(t, words[1:]...)
			command.Env = append(command.Env, "BOTHYD_LISTEN=0.0.0.0"+server.Direct()[strings.LastIndex(server.Direct(), ":"):])
			output, err := command.CombinedOutput()
			require.Equal(t, wantStatus, command.ProcessState.ExitCode(), "%v: %s", err, output)
			return string(output)
		}
		check(0)
		require.NotContains(t, server.Log(), "handshake")
		redis.Stop()
		require.Contains(t, check(1), "not ready: catalog")
		server.Stop()
		require.Contains(t, check(1), "connection refused")
	}
}

// versitygw applies the policy as a bucket policy, which is written in the same language.
func TestTheIAMPolicyIsEnough(t *testing.T) {
	versitygw := testenv.Program(t, "versitygw", "go install github.com/versity/versitygw/cmd/versitygw@v1.8.0")
	t.Setenv("VGW_IAM_DIR", t.TempDir())
	server := services.S3(t)
	root, err := server.Config().Credentials.Retrieve(t.Context())
	require.NoError(t, err)
	output, err := exec.Command(versitygw, "admin", "--access", root.AccessKeyID, "--secret", root.SecretAccessKey,
		"--endpoint-url", server.Endpoint, "create-user", "--access", "replica", "--secret", "secret", "--role", "user").CombinedOutput()
	require.NoError(t, err, "%s", output)

	settings := server.Config()
	settings.Credentials = credentials.NewStaticCredentialsProvider("replica", "secret", "")
	store, err := s3store.New(settings, s3store.Options{Bucket: server.Bucket, Endpoint: server.Endpoint})
	require.NoError(t, err)
	require.ErrorContains(t, store.Delete(t.Context(), "anything"), "AccessDenied")

	// A bucket's policy can speak only of the bucket. The ledger's own tests check the statement about DynamoDB.
	policy := regexp.MustCompile(`,\s*\{[^{}]*dynamodb:[^{}]*\}`).ReplaceAllString(readDeployment(t, "aws/iam-policy.json"), "")
	policy = strings.NewReplacer("your-bucket", server.Bucket, `"Effect"`, `"Principal": "replica", "Effect"`).Replace(policy)
	_, err = server.Client().PutBucketPolicy(t.Context(), &s3.PutBucketPolicyInput{Bucket: &server.Bucket, Policy: &policy})
	require.NoError(t, err)
	blobtest.RunStore(t, store)
	blobtest.RunLinker(t, store, store, "")
}
