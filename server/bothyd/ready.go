package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

const (
	defaultListen = "127.0.0.1:7420"
	readyTimeout  = 4 * time.Second
)

func newReady() *cobra.Command {
	var listen string
	command := &cobra.Command{
		Use:   "ready",
		Short: "Ask the server on this machine whether it is ready",
		Long: `Ask the server on this machine for /readyz?reads, with or without TLS, and fail unless it is ready.

This is the container image's health check.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			host, port, err := net.SplitHostPort(listen)
			if err != nil {
				return fmt.Errorf("--listen must be the server's HOST:PORT: %w", err)
			}
			if host == "" || net.ParseIP(host).IsUnspecified() {
				host = "127.0.0.1"
			}
			ctx, cancel := context.WithTimeout(command.Context(), readyTimeout)
			defer cancel()
			// TLS comes first, since a server that has it logs each plain request as a failed handshake.
			err = askReady(ctx, "https://"+net.JoinHostPort(host, port))
			if errors.Is(err, http.ErrSchemeMismatch) {
				err = askReady(ctx, "http://"+net.JoinHostPort(host, port))
			}
			if err == nil {
				fmt.Fprintln(command.OutOrStdout(), "ready")
			}
			return asRunError(err)
		},
	}
	command.Flags().StringVar(&listen, "listen", defaultListen, "the `address` that the server listens on")
	return command
}

func askReady(ctx context.Context, server string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server+"/readyz?reads", nil)
	if err != nil {
		return err
	}
	// The certificate is for the public name and not for this address, and the request holds no secret.
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	reply, err := client.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode == http.StatusOK {
		return nil
	}
	reason, _ := io.ReadAll(io.LimitReader(reply.Body, 200)) // The status says enough without it.
	return fmt.Errorf("the server answers %d: %s", reply.StatusCode, strings.TrimSpace(string(reason)))
}
