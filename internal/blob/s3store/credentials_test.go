package s3store

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// role gives credentials that last an hour, and whose key is the time at which they end.
type role struct {
	// overlap is how long before their end it stops giving the same ones.
	overlap time.Duration
	// trouble, if set, runs before each answer.
	trouble func(context.Context) error
	ends    time.Time
	asked   int
}

func (r *role) Retrieve(ctx context.Context) (aws.Credentials, error) {
	r.asked++
	if r.trouble != nil {
		if err := r.trouble(ctx); err != nil {
			return aws.Credentials{}, err
		}
	}
	if time.Until(r.ends) <= r.overlap {
		r.ends = time.Now().Add(time.Hour)
	}
	return aws.Credentials{AccessKeyID: fmt.Sprint(r.ends.Unix()), SecretAccessKey: "secret", CanExpire: true, Expires: r.ends}, nil
}

// linkLife returns how long a new link claims to last, after checking that its credentials last as long.
func linkLife(t *testing.T, store *Store) time.Duration {
	link, err := store.DownloadLink(t.Context(), "lfs/object", "")
	require.NoError(t, err)
	parsed, err := url.Parse(link.URL)
	require.NoError(t, err)
	key, _, _ := strings.Cut(parsed.Query().Get("X-Amz-Credential"), "/")
	ends, err := strconv.ParseInt(key, 10, 64)
	require.NoError(t, err)
	require.LessOrEqual(t, link.ExpiresAt.Unix(), ends)
	return time.Until(link.ExpiresAt)
}

func TestLinksLastThroughRenewals(t *testing.T) {
	for overlap, shortest := range map[time.Duration]time.Duration{
		time.Hour:       15 * time.Minute,             // STS makes new credentials for each request.
		5 * time.Minute: 5*time.Minute - renewalPause, // EC2 promises only this much.
	} {
		synctest.Test(t, func(t *testing.T) {
			source := &role{overlap: overlap}
			store := offline(t, aws.NewCredentialsCache(source), nil)
			for end := time.Now().Add(2 * time.Hour); time.Now().Before(end); time.Sleep(7 * time.Second) {
				require.GreaterOrEqual(t, linkLife(t, store), shortest)
			}
			require.Less(t, source.asked, 50)
		})
	}
}

func TestCredentialsAreUsedToTheirEndIfRenewalFails(t *testing.T) {
	failure := errors.New("the source is down")
	for _, trouble := range []func(context.Context) error{
		func(context.Context) error { return failure },
		func(context.Context) error { time.Sleep(20 * time.Second); return failure },
	} {
		synctest.Test(t, func(t *testing.T) {
			var failing atomic.Bool
			store := offline(t, aws.NewCredentialsCache(&role{trouble: func(ctx context.Context) error {
				if failing.Load() {
					return trouble(ctx)
				}
				return nil
			}}), nil)
			ends := time.Now().Add(time.Hour)
			linkLife(t, store)
			failing.Store(true)

			time.Sleep(50 * time.Minute)
			require.InDelta(t, 10*time.Minute, linkLife(t, store), float64(renewalWait))
			time.Sleep(time.Until(ends) - 5*time.Second)
			_, err := store.DownloadLink(t.Context(), "lfs/object", "")
			require.Error(t, err, "a link of five seconds is of no use")
			time.Sleep(time.Minute)
			_, err = store.DownloadLink(t.Context(), "lfs/object", "")
			require.ErrorIs(t, err, failure)

			failing.Store(false)
			require.Equal(t, 15*time.Minute, linkLife(t, store))
		})
	}
}

func TestLinksGetTheMostFromTheSDKsSources(t *testing.T) {
	container := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		ends := time.Now().Add(6 * time.Minute)
		fmt.Fprintf(w, `{"AccessKeyId": "%d", "SecretAccessKey": "s", "Token": "t", "Expiration": %q}`, ends.Unix(), ends.Format(time.RFC3339))
	}))
	defer container.Close()
	// The SDK's client for STS ignores AWS_ENDPOINT_URL, so it is given no network at all.
	sts := inMemory(func(w http.ResponseWriter, r *http.Request) error {
		asked, err := time.ParseDuration(r.FormValue("DurationSeconds") + "s")
		assert.Equal(t, time.Hour, asked)
		ends := time.Now().Add(asked)
		fmt.Fprintf(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>%d</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
			<SessionToken>t</SessionToken><Expiration>%s</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`, ends.Unix(), ends.UTC().Format(time.RFC3339))
		return err
	})
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	profiles := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(profiles, []byte(
		"[profile assumed]\nrole_arn = arn:aws:iam::123456789012:role/bothy\nsource_profile = keys\n[profile keys]\naws_access_key_id = a\naws_secret_access_key = b\n"), 0o600))
	for name, value := range map[string]string{
		"AWS_CONFIG_FILE": profiles, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": "us-east-1",
		"AWS_ENDPOINT_URL_STS": container.URL, "AWS_CONTAINER_CREDENTIALS_FULL_URI": container.URL,
	} {
		t.Setenv(name, value)
	}
	for profile, want := range map[string]time.Duration{"": 6 * time.Minute, "assumed": 15 * time.Minute} {
		t.Setenv("AWS_PROFILE", profile)
		settings, err := config.LoadDefaultConfig(t.Context(), forLongLinks, config.WithHTTPClient(sts))
		require.NoError(t, err)
		require.InDelta(t, want, linkLife(t, offline(t, settings.Credentials, nil)), float64(time.Minute))
	}
}
