//go:build !linux

package ocr

import "syscall"

// endWithParent can ask for nothing here. An orphaned tesseract ends with its page.
func endWithParent() *syscall.SysProcAttr { return nil }
