//go:build !linux

package fence

import "os"

// Only Linux's NFS client is supported.
func isOnNFS(*os.File) bool { return false }

func setDirect(*os.File, bool) error { return nil }
