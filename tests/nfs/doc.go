// Package nfs tests what is particular to NFS, on two clients of one server. "make nfs" runs it in a QEMU guest,
// together with the tests of tests/cell and tests/faults that the script "suite" lists. Anywhere else its tests skip.
package nfs
