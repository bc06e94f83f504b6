// Package server tests bothyd from outside: who gets in, how it starts and stops,
// and how its processes find each other.
package server
