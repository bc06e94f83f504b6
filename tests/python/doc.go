// Package python runs the tests of the Python SDK and its adapters, which are in clients/python/tests, against a real server.
//
// To choose among them, set PYTEST_ADDOPTS, as in
//
//	PYTEST_ADDOPTS='-k conflict' go test -count=1 ./tests/python
package python
