package redisdb

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/redis/go-redis/v9"
)

const urlForms = "write redis://[USER:PASSWORD@]HOST:PORT[/DB], redis+cluster://HOST:PORT or " +
	"redis+sentinel://HOST:PORT?master_name=NAME, with rediss for TLS, and percent-encode the password"

// newClient never quotes the URL in an error, since it may hold a password.
func newClient(address string) (redis.UniversalClient, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	// An @ after the host means that the password contains an unescaped /, ? or #.
	if err != nil || parsed.Host+parsed.Path == "" || strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") {
		return nil, errors.New("the Redis URL is malformed: " + urlForms)
	}
	scheme, mode, _ := strings.Cut(parsed.Scheme, "+")
	if scheme != "redis" && scheme != "rediss" && scheme != "unix" {
		return nil, errors.New("the Redis URL has no known scheme: " + urlForms)
	}
	parsed.Scheme = scheme
	var client redis.UniversalClient
	switch mode {
	case "":
		client, err = standalone(parsed.String())
	case "sentinel":
		client, err = sentinel(parsed.String())
	case "cluster":
		client, err = cluster(parsed.String())
	default:
		err = fmt.Errorf("unknown mode %q", mode)
	}
	if err != nil {
		return nil, fmt.Errorf("the Redis URL is not valid (%w): %s", err, urlForms)
	}
	return client, nil
}

var errReplicaReads = errors.New("replicas lag behind the head, so options that read from them are refused")

func standalone(address string) (redis.UniversalClient, error) {
	options, err := redis.ParseURL(address)
	if err != nil {
		return nil, err
	}
	options.ContextTimeoutEnabled = true
	options.DialTimeout = cmp.Or(options.DialTimeout, dialTimeout)
	options.DialerRetries = cmp.Or(options.DialerRetries, dialAttempts)
	return redis.NewClient(options), nil
}

func sentinel(address string) (redis.UniversalClient, error) {
	options, err := redis.ParseFailoverURL(address)
	switch {
	case err != nil:
		return nil, err
	case options.MasterName == "":
		return nil, errors.New("master_name is missing")
	case options.ReplicaOnly || options.RouteByLatency || options.RouteRandomly:
		return nil, errReplicaReads
	}
	options.ContextTimeoutEnabled = true
	options.DialTimeout = cmp.Or(options.DialTimeout, dialTimeout)
	options.DialerRetries = cmp.Or(options.DialerRetries, dialAttempts)
	options.Dialer = dialByOwnName(options.TLSConfig, options.DialTimeout)
	return redis.NewFailoverClient(options), nil
}

func cluster(address string) (redis.UniversalClient, error) {
	options, err := redis.ParseClusterURL(address)
	switch {
	case err != nil:
		return nil, err
	case options.ReadOnly || options.RouteByLatency || options.RouteRandomly:
		return nil, errReplicaReads
	}
	options.ContextTimeoutEnabled = true
	options.DialTimeout = cmp.Or(options.DialTimeout, dialTimeout)
	options.DialerRetries = cmp.Or(options.DialerRetries, dialAttempts)
	options.Dialer = dialByOwnName(options.TLSConfig, options.DialTimeout)
	client := redis.NewClusterClient(options)
	client.AddHook(awaitSlot{})
	return client, nil
}
