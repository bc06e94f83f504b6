package artifact

// The formats that need a name outside the workers.
const (
	// PlainText is the format of a large file that is text already. Its parsed text is a copy in UTF-8.
	PlainText = "text"
	// OCRExtractor is the extractor that reads scans, whatever file holds them.
	OCRExtractor = "ocr"
)

// extractorVersions gives each extractor's version. Raise one when it would give the same bytes another text or status.
// Only the documents that it had a part in are then parsed again. "other" gives the status of every format that
// no extractor reads, so raise it with each new format.
func extractorVersions() map[string]int {
	return map[string]int{
		"pdf": 2, "docx": 2, "xlsx": 2, "pptx": 2, "odf": 2, "doc": 2, "xls": 2, "ppt": 2, "rtf": 2, "html": 2, "epub": 2,
		"mail": 2, "msg": 2, "image": 2, "other": 2, "zip": 1, PlainText: 1, OCRExtractor: 1,
	}
}

// ExtractorsVersion changes whenever any extractor's version does. It tells a checkout to look at the manifest again.
func ExtractorsVersion() (sum int) {
	for _, version := range extractorVersions() {
		sum += version
	}
	return sum
}

// extractorOf names the extractor of a format.
func extractorOf(format string) string {
	switch format {
	case "pdf", "doc", "xls", "ppt", "rtf", "html", "epub", "msg", "zip", PlainText, OCRExtractor:
		return format
	case "docx", "docm", "dotx", "dotm":
		return "docx"
	case "xlsx", "xlsm", "xltx", "xltm", "spreadsheetml":
		return "xlsx"
	case "tnef":
		return "msg"
	case "pptx", "pptm", "potx", "potm", "ppsx", "ppsm":
		return "pptx"
	case "odt", "ott", "ods", "ots", "odp", "otp", "odg", "otg":
		return "odf"
	case "eml", "mbox", "mht":
		return "mail"
	case "png", "apng", "jpg", "gif", "bmp", "tiff", "webp", "heic", "heif", "avif":
		return "image"
	}
	return "other"
}

// extractorsOf returns the present versions of the extractors that had a part in an artifact.
func extractorsOf(a Artifact) map[string]int {
	versions := extractorVersions()
	formats := append([]string{a.Metadata.Format}, a.NestedFormats...)
	if a.OCR == OCRDone {
		formats = append(formats, OCRExtractor)
	}
	used := map[string]int{}
	for _, format := range formats {
		used[extractorOf(format)] = versions[extractorOf(format)]
	}
	return used
}

// isOutdated reports whether any of these extractors has a newer version now.
func isOutdated(used map[string]int) bool {
	versions := extractorVersions()
	for name, version := range used {
		if version < versions[name] {
			return true
		}
	}
	return false
}
