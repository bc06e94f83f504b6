// Package faults kills and pauses real servers and makes their disks fail, and checks that no acknowledged write
// is lost or applied twice. Without -long, its tests run only a sample of their cases.
package faults
