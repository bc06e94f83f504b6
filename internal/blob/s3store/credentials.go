package s3store

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"golang.org/x/sync/singleflight"
)

const (
	// renewalPause spaces the requests to a source that fails, or that has nothing newer yet.
	renewalPause = 30 * time.Second
	// renewalWait is how long a caller waits for new credentials while the old ones still work.
	renewalWait    = time.Second
	renewalTimeout = time.Minute
)

// forLongLinks adjusts the SDK's sources of credentials, since no link outlasts those that signed it.
func forLongLinks(options *config.LoadOptions) error {
	// The SDK would take this window off the time at which credentials end, and links need the real time.
	options.CredentialsCacheOptions = func(cache *aws.CredentialsCacheOptions) { cache.ExpiryWindow = 0 }
	// The SDK's default of 15 minutes is too short to sign a whole link. Every role allows an hour.
	options.AssumeRoleCredentialOptions = func(role *stscreds.AssumeRoleOptions) { role.Duration = cmp.Or(role.Duration, time.Hour) }
	return nil
}

// earlyRenewer replaces credentials before they are too close to their end to sign a whole link.
// Unlike the SDK's cache, it reports when they really end, and keeps them if a renewal fails.
type earlyRenewer struct {
	source aws.CredentialsProvider
	// needed is how long credentials should have left.
	needed time.Duration

	held     atomic.Pointer[heldCredentials]
	renewals singleflight.Group
}

type heldCredentials struct {
	aws.Credentials
	renewAt time.Time
}

// Retrieve implements aws.CredentialsProvider.
func (e *earlyRenewer) Retrieve(ctx context.Context) (aws.Credentials, error) {
	held := e.held.Load()
	if held != nil && (!held.CanExpire || time.Now().Before(held.renewAt)) {
		return held.Credentials, nil
	}
	var impatient <-chan time.Time
	if held != nil && time.Until(held.Expires) > shortestLink {
		impatient = time.After(renewalWait)
	}
	select {
	case renewal := <-e.renewals.DoChan("", func() (any, error) { return nil, e.renew(context.WithoutCancel(ctx)) }):
		if renewal.Err != nil {
			return aws.Credentials{}, renewal.Err
		}
	case <-impatient:
	case <-ctx.Done():
		return aws.Credentials{}, ctx.Err()
	}
	return e.held.Load().Credentials, nil
}

func (e *earlyRenewer) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, renewalTimeout)
	defer cancel()
	if cache, ok := e.source.(*aws.CredentialsCache); ok {
		cache.Invalidate()
	}
	next, err := e.source.Retrieve(ctx)
	if err != nil {
		held := e.held.Load()
		if held == nil || !time.Now().Before(held.Expires) {
			return err
		}
		next = held.Credentials
	}
	// The pause shrinks towards the end, since some sources renew only at the last moment.
	left := time.Until(next.Expires)
	pause := max(min(renewalPause, left/4), time.Second)
	e.held.Store(&heldCredentials{next, time.Now().Add(max(left-e.needed, pause))})
	return nil
}
