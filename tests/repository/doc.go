// Package repository tests a repository's REST routes and Git's smart HTTP protocol on a real server.
package repository
