// Package services runs the real Redis and S3 servers that tests of a cell need. It uses the
// programs on the PATH or, failing that, containers. The servers listen on loopback and stop when
// the test ends.
package services

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

// Server can be stopped and started again, and keeps its address and data.
type Server struct {
	// Address is the host and port.
	Address string
	// Dir holds the server's data. It is empty for one that runs in a container.
	Dir string

	t       testing.TB
	runner  runner
	ready   func(context.Context) error
	running bool
}

type runner interface {
	start() error
	kill() error
	output() string
}

// recipe says how to run a server, as a local process or in a container.
type recipe struct {
	program, howToGet, image string
	// arguments returns the arguments that make the server listen on host and port, and keep its
	// data in dir.
	arguments func(host, port, dir string) []string
	env       map[string]string
	ready     func(context.Context) error
}

func run(t testing.TB, address string, recipe recipe) *Server {
	t.Helper()
	server := &Server{Address: address, t: t, ready: recipe.ready}
	host, port, err := net.SplitHostPort(address)
	require.NoError(t, err)
	if path, err := exec.LookPath(recipe.program); err == nil {
		server.Dir = t.TempDir()
		server.runner = &process{
			path: path, arguments: recipe.arguments(host, port, server.Dir), env: recipe.env,
			log: filepath.Join(t.TempDir(), "log"),
		}
	} else {
		server.runner = newContainer(t, recipe, port)
	}
	t.Cleanup(server.Stop)
	server.Start()
	return server
}

// Start returns once the server answers.
func (s *Server) Start() {
	s.t.Helper()
	require.NoError(s.t, s.runner.start())
	s.running = true
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for err := s.ready(ctx); err != nil; err = s.ready(ctx) {
		if ctx.Err() != nil {
			s.t.Fatalf("the server at %s did not start: %v\n%s", s.Address, err, s.runner.output())
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Stop kills the server, as a crash would.
func (s *Server) Stop() {
	s.t.Helper()
	if s.running {
		s.running = false
		require.NoError(s.t, s.runner.kill())
	}
}

type process struct {
	path, log string
	arguments []string
	env       map[string]string
	command   *exec.Cmd
}

func (p *process) start() error {
	log, err := os.Create(p.log)
	if err != nil {
		return err
	}
	defer log.Close()
	p.command = exec.Command(p.path, p.arguments...)
	p.command.Stdout = log
	p.command.Stderr = log
	p.command.Env = os.Environ()
	for name, value := range p.env {
		p.command.Env = append(p.command.Env, name+"="+value)
	}
	testenv.EndWithTests(p.command)
	return p.command.Start()
}

func (p *process) kill() error {
	err := p.command.Process.Kill()
	_ = p.command.Wait()
	return err
}

func (p *process) output() string {
	log, _ := os.ReadFile(p.log)
	return string(log)
}
