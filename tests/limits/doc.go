// Package limits exceeds each limit in docs/limits.md, on a real server under a memory cap. The cases that take
// long to reach their limit run only with -long.
package limits
