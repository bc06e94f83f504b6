// Package dynamo stands in for DynamoDB in tests. It serves minidyn on loopback, and adds what
// minidyn lacks: DynamoDB's limits, its paging, its time to live and its transient errors.
package dynamo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/stretchr/testify/assert"
	"github.com/truora/minidyn/server"
)

// Table is the name of the one table that a Server can hold.
const Table = "bothy"

type object = map[string]any

// reply is a status and its body.
type reply struct {
	status int
	body   []byte
}

func success(body object) reply {
	encoded, _ := json.Marshal(body)
	return reply{http.StatusOK, encoded}
}

func refusal(kind string, details object) reply {
	body := object{"__type": "com.amazonaws.dynamodb.v20120810#" + kind, "message": kind}
	maps.Copy(body, details)
	return reply{http.StatusBadRequest, success(body).body}
}

// Server keeps its items in memory, and stops when the test ends.
type Server struct {
	// Endpoint is what --dynamodb-endpoint takes.
	Endpoint string

	t testing.TB
	// mu makes every call atomic, which minidyn's TransactGetItems is not.
	mu     sync.Mutex
	engine *server.Server
	// schema is the request that created the table, and expiry is its attribute for the time to live.
	schema object
	expiry any
	// partitions maps each partition key to a table of minidyn's, which copies or scans a whole table on most calls.
	partitions map[string]string
	writes     map[string]int
	actions    map[string]bool
	choose     func(operation string) Fault
	// late has the requests that are still on their way.
	late []func() reply
}

// Start returns a server that has no table yet.
func Start(t testing.TB) *Server {
	s := &Server{t: t, engine: server.NewServer(), partitions: map[string]string{}, writes: map[string]int{}, actions: map[string]bool{}}
	listener := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(listener.Close)
	s.Endpoint = listener.URL
	return s
}

// Flags make bothyd keep its ledger here. Any credentials will do.
func (s *Server) Flags() []string {
	return []string{"--dynamodb-table", Table, "--dynamodb-endpoint", s.Endpoint}
}

// Config takes nothing from the environment.
func (*Server) Config() aws.Config {
	return aws.Config{Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	_, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	var request object
	if json.NewDecoder(r.Body).Decode(&request) != nil {
		panic(http.ErrAbortHandler) // The client has been killed.
	}
	answer := s.withFaults(operation, request)
	if answer.status == 0 {
		panic(http.ErrAbortHandler)
	}
	if operation == "DescribeTable" {
		// The signature's scope is KEY/DATE/REGION/dynamodb.
		arn := fmt.Sprintf(`"Table":{"TableArn":"arn:aws:dynamodb:%s:0:table/%s",`, strings.Split(r.Header.Get("Authorization"), "/")[2], Table)
		answer.body = bytes.Replace(bytes.Replace(answer.body, []byte(`"TableArn":null,`), nil, 1), []byte(`"Table":{`), []byte(arn), 1)
	}
	w.Header().Set("Content-Type", "application/x-amz-json-1.0")
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body)
}

func (s *Server) perform(operation string, request object) reply {
	if err := checkLimits(operation, request); !assert.NoError(s.t, err, "DynamoDB would refuse this %s, or answer it from a stale copy", operation) {
		return refusal("ValidationException", object{"message": err.Error()})
	}
	// IAM authorises a transaction by the actions inside it.
	if !strings.HasPrefix(operation, "Transact") {
		s.actions[operation] = true
	}
	switch {
	case operation == "CreateTable" && s.schema == nil:
		s.schema = request
		return s.call(operation, request)
	case s.schema == nil:
		return refusal("ResourceNotFoundException", nil)
	case operation == "UpdateTimeToLive":
		s.expiry = request["TimeToLiveSpecification"].(object)["AttributeName"]
		return success(object{})
	case operation == "DescribeTimeToLive":
		return success(object{"TimeToLiveDescription": object{"AttributeName": s.expiry}})
	case strings.HasSuffix(operation, "Table"):
		return s.call(operation, request)
	}
	s.route(operation, request)
	return s.call(operation, request)
}

func (s *Server) call(operation string, request object) reply {
	call := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(success(request).body))
	call.Header.Set("X-Amz-Target", "DynamoDB_20120810."+operation)
	recorder := httptest.NewRecorder()
	s.engine.ServeHTTP(recorder, call)
	body, _ := io.ReadAll(recorder.Body)
	return reply{recorder.Code, body}
}

// Actions returns the IAM actions that the calls so far needed, without their "dynamodb:".
func (s *Server) Actions() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.actions))
}

// Writes counts the writes so far by partition key.
func (s *Server) Writes() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.writes)
}
