// Package repository tests a repository's REST routes and Git doors on a real server.
package repository
