// Package faults kills, pauses and starves real servers, and checks that nothing
// acknowledged is lost or doubled. Its tests run a short slice, unless given -long.
package faults
