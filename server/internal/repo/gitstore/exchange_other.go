//go:build !linux

package gitstore

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }
