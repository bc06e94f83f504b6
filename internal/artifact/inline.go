package artifact

import (
	"path"
	"strings"
)

// IsInlineDocument reports whether a file kept in Git is worth parsing, by its
// extension in any letter case. Every file in LFS is, whatever its name.
func IsInlineDocument(filePath string) bool {
	switch strings.ToLower(path.Ext(filePath)) {
	case ".html", ".htm", ".xhtml", ".eml", ".mbox", ".mht", ".mhtml", ".rtf",
		".pdf", ".epub", ".msg",
		".docx", ".docm", ".dotx", ".dotm", ".doc",
		".xlsx", ".xlsm", ".xltx", ".xltm", ".xls", ".xlt",
		".pptx", ".pptm", ".potx", ".potm", ".ppsx", ".ppsm", ".ppt", ".pps",
		".odt", ".ott", ".ods", ".ots", ".odp", ".otp", ".odg", ".otg",
		".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff":
		return true
	}
	return false
}
