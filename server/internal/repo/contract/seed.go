package contract

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// largeTypes go to LFS whatever their content. Others go there when a file turns out binary or large.
const largeTypes = `pdf doc docx docm dot dotx dotm xls xlsx xlsm xlsb xlt xltx xltm ppt pptx pptm pps ppsx potx potm
	odt ods odp odg epub msg numbers pages
	png jpg jpeg gif webp bmp tif tiff ico heic avif psd
	mp3 wav flac ogg m4a mp4 mov avi mkv webm
	zip gz tgz bz2 xz zst 7z rar tar jar whl
	parquet arrow feather sqlite npy npz pkl onnx safetensors gguf
	ttf otf woff woff2 exe dll wasm`

const seedIgnore = `# What tools leave behind, and what must stay private.
.DS_Store
Thumbs.db
~$*
.~lock.*#
.venv/
node_modules/
__pycache__/
.env

# What a checkout keeps for itself.
.bothy/
/_parsed/
`

// IsBinaryType reports whether a file has one of the extensions that a new repository sends to LFS.
func IsBinaryType(file string) bool {
	return slices.Contains(strings.Fields(largeTypes), strings.ToLower(strings.TrimPrefix(path.Ext(file), ".")))
}

// Seed returns the files of version 0.
func (c Contract) Seed() map[string]string {
	attributes := "# Line ends are never converted.\n* -text\n"
	if !c.TextOnly {
		attributes += "\n# These types are stored in LFS, in any letter case.\n"
		for _, extension := range strings.Fields(largeTypes) {
			attributes += "*." + anyCase(extension) + lfsAttributes + "\n"
		}
	}
	return map[string]string{AttributesFile: attributes, ".gitignore": seedIgnore}
}

func anyCase(extension string) string {
	var pattern strings.Builder
	for _, r := range extension {
		if unicode.IsLetter(r) {
			pattern.WriteString("[" + string(r) + string(unicode.ToUpper(r)) + "]")
		} else {
			pattern.WriteRune(r)
		}
	}
	return pattern.String()
}
