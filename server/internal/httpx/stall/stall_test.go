package stall_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/httpx/stall"
)

const timeout = 100 * time.Millisecond

// outcome sends the start of a request and then stalls. It returns the error that work returned.
func outcome(t *testing.T, request string, work func(http.ResponseWriter, *http.Request) error) error {
	result := make(chan error, 1)
	server := httptest.NewUnstartedServer(stall.Bodies(timeout, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { result <- work(w, r) })))
	server.Listener = stall.Listener(timeout, server.Listener)
	server.Start()
	defer server.Close()
	client, err := net.Dial("tcp", server.Listener.Addr().String())
	require.NoError(t, err)
	defer client.Close()
	fmt.Fprint(client, request)
	return <-result
}

const upload = "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 4\r\n\r\n"

func TestAClientThatStopsSendingIsDropped(t *testing.T) {
	assert.ErrorIs(t, outcome(t, upload+"ab", func(_ http.ResponseWriter, r *http.Request) error {
		_, err := io.ReadAll(r.Body)
		return err
	}), os.ErrDeadlineExceeded)
}

func TestAClientThatStopsReadingIsDropped(t *testing.T) {
	assert.ErrorIs(t, outcome(t, "GET / HTTP/1.1\r\nHost: a\r\n\r\n", func(w http.ResponseWriter, _ *http.Request) (err error) {
		for block := strings.Repeat("x", 1<<20); err == nil; {
			_, err = io.WriteString(w, block)
		}
		return err
	}), os.ErrDeadlineExceeded)
}

func TestSlowWorkIsNoStall(t *testing.T) {
	assert.NoError(t, outcome(t, upload+"abcd", func(_ http.ResponseWriter, r *http.Request) error {
		time.Sleep(2 * timeout)
		if _, err := io.ReadAll(r.Body); err != nil {
			return err
		}
		time.Sleep(2 * timeout)
		return r.Context().Err()
	}))
}
