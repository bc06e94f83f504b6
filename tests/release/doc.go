// Package release tests the programs as "make build" makes them. Most other tests run
// a build with the tag "testhooks", which no user gets.
package release
