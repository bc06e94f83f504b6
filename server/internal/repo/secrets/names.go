package secrets

import (
	"path"
	"slices"
	"strings"
)

// IsCredentialFile reports whether a file's name says that it holds secrets, whatever their form.
func IsCredentialFile(file string) bool {
	file = "/" + strings.ToLower(file)
	name := path.Base(file)
	if kind, found := strings.CutPrefix(name, ".env."); found {
		// Such names are for files that are meant to be shared.
		shared := []string{"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "default", "defaults", "schema", "md", "txt", "js", "ts", "py", "rb", "php", "enc", "encrypted", "gpg", "age", "vault"}
		return !slices.ContainsFunc(strings.Split(kind, "."), func(part string) bool { return slices.Contains(shared, part) })
	}
	return strings.HasSuffix(file, "/.aws/credentials") || strings.HasSuffix(file, "/.kube/config") || slices.Contains([]string{
		".env", "id_rsa", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk",
		".netrc", "_netrc", ".pgpass", ".git-credentials", "application_default_credentials.json",
	}, name)
}
