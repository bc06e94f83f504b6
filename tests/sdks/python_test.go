package sdks

import (
	"testing"

	"bothy.example/bothy/internal/testenv"
)

// pythonDriver drives the "sync" or the "async" client.
func pythonDriver(client string) func(*testing.T) driver {
	return func(t *testing.T) driver {
		command := program(t, testenv.PythonPackage(t), testenv.Python(t), "-B", "tests/driver.py", client)
		command.Env = append(command.Environ(), "PYTHONPATH=src")
		return startDriver(t, command)
	}
}
