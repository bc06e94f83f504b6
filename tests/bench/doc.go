// Package bench measures the real programs, alone and beside their peers. It runs on Linux only.
package bench
