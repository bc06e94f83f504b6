package secrets

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"unicode"
)

const (
	privateKeyMarker = "PRIVATE KEY"
	placeholderWords = `(?i)example|placeholder|redacted|your[_-]?(api|key|token|secret)|[_-]your[_-]|[_-]here$`
	// joinedWords ends a value that is a phrase or a name, such as "sk-proj-notes-on-the-plan" or "hf_convertOldCheckpoint".
	joinedWords = `[_-](?:[a-z]+(?:[_-][a-z0-9]+){3,}|[A-Z]+(?:[_-][A-Z0-9]+){3,})$|[_ =:][a-z]{2,}(?:[A-Z][a-z]+)?(?:[A-Z][a-z]{3,}(?:[A-Z][a-z]{1,2})?){3,}$`
)

// form is one kind of secret.
type form struct {
	kind string
	// marker is the literal text that the form starts with.
	marker []byte
	// valueAt returns the secret at a marker, or nil.
	valueAt func(text []byte, at int) []byte
}

// pattern is a form whose marker is followed by a regular expression, and then by no letter or digit.
// It is no secret after any of the texts in public, which are the places where it is meant to be seen.
func pattern(kind, marker, rest string, public ...string) form {
	const longest = 512
	expression := regexp.MustCompile(`^(` + regexp.QuoteMeta(marker) + `(?:` + rest + `))(?:[^A-Za-z0-9]|$)`)
	return form{kind, []byte(marker), func(text []byte, at int) []byte {
		for _, before := range public {
			if bytes.HasSuffix(text[:at], []byte(before)) {
				return nil
			}
		}
		if match := expression.FindSubmatch(text[at:min(at+longest, len(text))]); match != nil {
			return match[1]
		}
		return nil
	}}
}

// tokenForms start a word, with a run of at least shortestToken letters, digits, dashes and underscores.
func tokenForms() []form {
	const alphanumeric, urlSafe = `[A-Za-z0-9]`, `[A-Za-z0-9_-]`
	return []form{
		pattern("a Bothy token", "bothy_", `[a-z2-7]{26}`),
		{"a Bothy credential", []byte("eyJ"), credentialAt},
		pattern("an AWS access key", "AKIA", `[A-Z0-9]{16}`, "Credential=", "Credential%3D", "AWSAccessKeyId="),
		pattern("a Google API key", "AIza", urlSafe+`{35}`, "/js?key=", "/place?key=", "/staticmap?key="),
		pattern("a Google client secret", "GOCSPX-", urlSafe+`{28}`),
		pattern("a GitHub token", "gh", `[pousr]_`+alphanumeric+`{36,255}`),
		pattern("a GitHub token", "github_pat_", alphanumeric+`{22}_`+alphanumeric+`{59}`),
		pattern("a GitLab token", "glpat-", urlSafe+`{20,}`),
		pattern("a Slack token", "xox", `[abprs]-[0-9]{8,}-[A-Za-z0-9-]{20,}`),
		pattern("a Stripe key", "sk_live_", alphanumeric+`{24,}`),
		pattern("a Stripe key", "rk_live_", alphanumeric+`{24,}`),
		pattern("an Anthropic key", "sk-ant-", `[a-z]+[0-9]{2}-`+urlSafe+`{40,}`),
		pattern("an OpenAI key", "sk-", `(?:proj|svcacct|admin)-`+urlSafe+`{40,}|`+alphanumeric+`{48}`),
		pattern("an OpenRouter key", "sk-or-v1-", `[0-9a-f]{64}`),
		pattern("a Groq key", "gsk_", alphanumeric+`{52}`),
		pattern("a Hugging Face token", "hf_", alphanumeric+`{34}`),
		pattern("an npm token", "npm_", alphanumeric+`{36}`),
		pattern("a PyPI token", "pypi-AgE", urlSafe+`{50,}`),
		pattern("a DigitalOcean token", "do", `[opr]_v1_[0-9a-f]{64}`),
		pattern("a Shopify token", "shp", `(?:at|ca|pa|ss)_[0-9a-f]{32}`),
		pattern("a Databricks token", "dapi", `[0-9a-f]{32}`),
		pattern("a private key", "AGE-SECRET-KEY-1", `[0-9A-Z]{58}`),
	}
}

// markedForms may have short runs of token characters, so the whole text is searched for their markers.
func markedForms() []form {
	const awsSecret = `\\?["']?\s{0,24}[=:]\s{0,8}\\?["']?[A-Za-z0-9/+]{40}`
	aws := func(marker string, names ...string) form {
		found := pattern("an AWS secret key", marker, awsSecret)
		return form{found.kind, found.marker, func(text []byte, at int) []byte {
			for _, name := range names {
				if bytes.HasSuffix(text[:at], []byte(name)) {
					return found.valueAt(text, at)
				}
			}
			return nil
		}}
	}
	azure := pattern("an Azure storage key", "AccountKey=", `[A-Za-z0-9/+]{86}==`)
	return []form{
		privateKey(),
		pattern("a private key", "Private-Lines: ", `[0-9]+\s+[A-Za-z0-9/+]{40,}`),
		aws("_access_key", "secret"), aws("_ACCESS_KEY", "SECRET"), aws("AccessKey", "Secret", "secret"),
		pattern("a SendGrid key", "SG.", `[A-Za-z0-9_-]{22}\.[A-Za-z0-9_-]{43}`),
		pattern("a Slack webhook", "hooks.slack.com/services/T", `[A-Z0-9]{8,}/B[A-Z0-9]{8,}/[A-Za-z0-9]{24}`),
		{azure.kind, azure.marker, func(text []byte, at int) []byte {
			// The storage emulator's key is the same for everyone.
			if bytes.HasPrefix(text[at+len(azure.marker):], []byte("Eby8vdM02x")) {
				return nil
			}
			return azure.valueAt(text, at)
		}},
	}
}

// privateKey is a PEM or OpenPGP header with a key's body after it. The header alone is what manuals show.
func privateKey() form {
	const headers = 400
	begins := regexp.MustCompile(`BEGIN [A-Z0-9 ]{0,20}$`)
	return form{"a private key", []byte(privateKeyMarker), func(text []byte, at int) []byte {
		if !begins.Match(text[max(at-lookBack, 0):at]) {
			return nil
		}
		start := text[at:min(at+headers, len(text))]
		if !hasKeyBody(start) || bytes.Contains(start, []byte("XXXXXXXX")) || bytes.Contains(start, []byte("xxxxxxxx")) {
			return nil
		}
		block, _, ended := bytes.Cut(text[at:min(at+MaxLength, len(text))], []byte("--END"))
		if !ended {
			block = start
		}
		// A key stays the same key when its line ends or its indentation change.
		return append([]byte(privateKeyMarker), bytes.Join(bytes.Fields(block), nil)...)
	}}
}

// hasKeyBody looks for a line of base64 before the key's end. A hash or a row of slashes lacks one of the letter cases.
func hasKeyBody(text []byte) bool {
	const bodyLine = 60
	text, _, _ = bytes.Cut(text, []byte("--END"))
	for run := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) && r != '+' && r != '/' }) {
		if len(run) >= bodyLine && bytes.ContainsFunc(run, unicode.IsUpper) && bytes.ContainsFunc(run, unicode.IsLower) {
			return true
		}
	}
	return false
}

// credentialAt recognises a signed token whose issuer is Bothy. Other services' tokens are often public or expired.
func credentialAt(text []byte, at int) []byte {
	const issuer, signatureLength = `{"iss":"bothy"`, 86
	rest := text[at:min(at+MaxLength, len(text))]
	header := bytes.IndexByte(rest[:min(len(rest), 200)], '.')
	// The first twelve bytes encode alike whatever follows them.
	if header < 0 || !bytes.HasPrefix(rest[header+1:], []byte(base64.RawURLEncoding.EncodeToString([]byte(issuer[:12])))) {
		return nil
	}
	_, signature, found := bytes.Cut(rest[header+1:], []byte("."))
	if !found || len(signature) < signatureLength || bytes.ContainsAny(signature[:signatureLength], " \n.") {
		return nil
	}
	return signature[:signatureLength]
}
