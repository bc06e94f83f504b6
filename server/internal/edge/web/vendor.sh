#!/bin/sh
# Copies the pinned parsers and their licences from node_modules, or with --check compares them.
set -eu
place() {
	if [ "$mode" = --check ]; then cmp - "static/vendor/$1"; else cat >"static/vendor/$1"; fi
}
mode=${1:-}
grep -v '^//# sourceMappingURL=' node_modules/markdown-it/dist/browser/markdown-it.esm.min.mjs | place markdown-it.js
place d3-dsv.js <node_modules/d3-dsv/dist/d3-dsv.mjs
# The markdown-it bundle holds the five packages that follow it.
for package in d3-dsv markdown-it entities linkify-it mdurl punycode.js uc.micro; do
	printf '== %s ==\n\n' "$package"
	cat "node_modules/$package"/LICENSE*
	echo
done | place LICENSES.txt
