#!/bin/sh
# Copies the pinned libraries and their licences from node_modules, or with --check compares them.
set -eu
place() {
	if [ "$mode" = --check ]; then cmp - "static/vendor/$1"; else cat >"static/vendor/$1"; fi
}
mode=${1:-}
grep -v '^//# sourceMappingURL=' node_modules/markdown-it/dist/browser/markdown-it.esm.min.mjs | place markdown-it.js
place d3-dsv.js <node_modules/d3-dsv/dist/d3-dsv.mjs
place highlight.js <node_modules/@highlightjs/cdn-assets/es/highlight.min.js
for module in sha2 _md _u64 utils; do
	grep -v '^//# sourceMappingURL=' "node_modules/@noble/hashes/$module.js" | place "hashes/$module.js"
done
# The markdown-it bundle holds the five packages that follow it.
for package in @highlightjs/cdn-assets @noble/hashes d3-dsv markdown-it entities linkify-it mdurl punycode.js uc.micro; do
	printf '== %s ==\n\n' "$package"
	cat "node_modules/$package"/LICENSE*
	echo
done | place LICENSES.txt
