package secrets

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/credential"
)

// madeUp returns secrets by their kinds. They are built here, so that this file holds none.
func madeUp(t *testing.T) map[string]string {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 5))
	from := func(alphabet string, count int) string {
		text := make([]byte, count)
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	const upper, lower, hex = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "abcdefghijklmnopqrstuvwxyz234567", "0123456789abcdef"
	const mixed = upper + lower
	key := ed25519.NewKeyFromSeed([]byte(from(mixed, ed25519.SeedSize)))
	encoded, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	signed, err := credential.Key{ID: "k1", Private: key}.Sign(access.Grant{UserID: "u1"}, "cell", time.Unix(1, 0), time.Unix(2, 0))
	require.NoError(t, err)
	return map[string]string{
		"a private key":        strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))),
		"a Bothy token":        "bothy_" + from(lower, 26),
		"a Bothy credential":   signed,
		"an AWS access key":    "AKIA" + from(upper, 16),
		"an AWS secret key":    "aws_secret_access_key = " + from(mixed+"/+", 40),
		"a Google API key":     "AIza" + from(mixed+"-_", 35),
		"a GitHub token":       "ghp_" + from(mixed, 36),
		"a GitLab token":       "glpat-" + from(mixed, 20),
		"a Slack token":        "xoxb-" + from("123456789", 12) + "-" + from("123456789", 12) + "-" + from(mixed, 24),
		"a Slack webhook":      "https://hooks.slack.com/services/T" + from(upper, 9) + "/B" + from(upper, 9) + "/" + from(mixed, 24),
		"a Stripe key":         "sk_live_" + from(mixed, 24),
		"an Anthropic key":     "sk-ant-api03-" + from(mixed+"-_", 95),
		"an OpenAI key":        "sk-proj-" + from(mixed+"-_", 120),
		"a Hugging Face token": "hf_" + from(mixed, 34),
		"an npm token":         "npm_" + from(mixed, 36),
		"a SendGrid key":       "SG." + from(mixed, 22) + "." + from(mixed, 43),
		"a Databricks token":   "dapi" + from(hex, 32),
		"an Azure storage key": "AccountKey=" + from(mixed, 86) + "==",
	}
}

func TestSecretsAreFoundAsPeopleWriteThem(t *testing.T) {
	scanner := NewScanner()
	for kind, secret := range madeUp(t) {
		inJSON, err := json.Marshal("first\n" + secret)
		require.NoError(t, err)
		for _, line := range []string{
			secret, "KEY=" + secret + "\n", "- use `" + secret + "`.", "1,鍵は" + secret + "です,x", string(inJSON),
			strings.ReplaceAll("  "+secret+"\n", "\n", "\r\n  "), "https://host/?token%3D" + secret + "&a=b",
			"\x1b[1;32m" + secret + "\x1b[0m", `"\u001b[32m` + secret + `"`, `"\u003cb\u003e` + secret + `\u003c"`,
			strings.Replace(secret, " =", "             =", 1),
		} {
			for padding := range shortestToken + 1 {
				found := scanner.Find([]byte(strings.Repeat(".", padding) + "\n" + line))
				require.Len(t, found, 1, "%s in %q", kind, line)
				require.Equal(t, Finding{Kind: kind, Line: 2}, Finding{Kind: found[0].Kind, Line: found[0].Line})
			}
		}
	}
}

func TestWhatOnlyLooksLikeASecret(t *testing.T) {
	scanner, secrets := NewScanner(), madeUp(t)
	for _, text := range []string{
		"AKIA" + "IOSFODNN7EXAMPLE", "aws_secret_access_key=wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + "EXAMPLEKEY",
		"ghp_" + strings.Repeat("x", 36), "sk-ant-api03-" + "put-your-api-key-from-the-console-in-this-place-please",
		"-----BEGIN RSA PRIVATE KEY-----\nMIIEow...\n-----END RSA PRIVATE KEY-----\n" + strings.Repeat("0123456789abcdef", 4),
		strings.ReplaceAll(secrets["a private key"], "PRIVATE", "PUBLIC"),
		"https://bucket.s3.amazonaws.com/a?X-Amz-Credential=" + secrets["an AWS access key"] + "%2F20260101",
		"bothy_http_request_seconds_bucket", "a-risk-" + strings.Repeat("ab12", 12), "x" + secrets["a GitHub token"], secrets["a Bothy token"] + "aa",
		"ghp_" + "abcdefghijklmnopqrstuvwxyz0123456789", "AKIA" + "1234567890ABCDEF", "dapi" + strings.Repeat("1234567890abcdef", 2),
		"glpat-" + "this-is-not-a-real-token", "glpat-" + "PUT_THE_TOKEN_IN_THIS_PLACE", "sk-proj-" + "management-and-planning-notes-for-q3-of-2026",
		"def hf_" + "convertCheckpointToSafetensorsFile():", "secret_access_key = " + "getSecretAccessKeyFromEnvironmentOrVault()",
		"It starts with -----BEGIN PRIVATE KEY-----, and its SHA-256 is " + strings.Repeat("9f86d081884c7d65", 4),
		"if strings.HasPrefix(pem, `-----BEGIN RSA PRIVATE KEY-----`) {\n}\n" + strings.Repeat("/", 70),
	} {
		assert.Empty(t, scanner.Find([]byte(text)), text)
	}
}

func TestRandomKeysAreNotTakenForPlaceholders(t *testing.T) {
	const letters, keys = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", 2000
	scanner, random := NewScanner(), rand.New(rand.NewPCG(3, 3))
	for _, form := range []struct {
		marker, alphabet string
		length           int
	}{{"hf_", letters, 34}, {"glpat-", letters + "0123456789-_", 20}, {"sk-proj-", letters + "0123456789-_", 150}, {"dapi", "0123456789abcdef", 32}} {
		for range keys {
			key := []byte(form.marker)
			for range form.length {
				key = append(key, form.alphabet[random.IntN(len(form.alphabet))])
			}
			require.Len(t, scanner.Find(key), 1, "%s", key)
		}
	}
}

func TestAStreamGivesWhatTheWholeTextDoes(t *testing.T) {
	scanner, random := NewScanner(), rand.New(rand.NewPCG(2, 2))
	var text bytes.Buffer
	for range 100 {
		for _, secret := range madeUp(t) {
			text.WriteString(strings.Repeat("words and\n", random.IntN(100)) + secret + " ")
		}
	}
	whole := scanner.Find(text.Bytes())
	require.Len(t, whole, 100*len(madeUp(t)))

	streamed, err := scanner.FindInStream(iotest.HalfReader(&text))

	require.NoError(t, err)
	require.Len(t, streamed, len(whole))
	for i, found := range streamed {
		found.offset = whole[i].offset
		require.Equal(t, whole[i], found)
	}
}

func TestCredentialFiles(t *testing.T) {
	for file, want := range map[string]bool{
		".env": true, "app/.env.local": true, ".ENV.production": true, "keys/id_rsa": true, "home/.aws/credentials": true, ".netrc": true,
		".env.example": false, ".env.local.sample": false, "id_rsa.pub": false, "credentials": false, ".env/bin/activate": false, "my.aws/credentials": false,
	} {
		assert.Equal(t, want, IsCredentialFile(file), file)
	}
}

func BenchmarkFind(b *testing.B) {
	scanner, text := NewScanner(), bytes.Repeat([]byte("Sales in the northern_region_by_quarter rose by 4%, as the AccountManager said.\n"), 10_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		scanner.Find(text)
	}
}
