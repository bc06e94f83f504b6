PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GOOS ?= $(shell go env GOOS)
GOARCH ?= $(shell go env GOARCH)
TESTFLAGS ?=
FUZZTIME ?= 1m
BENCH ?= SideBySide
CHART ?= dist/speed.svg

# The tests in tests/release set BIN, to check what "make build" makes.
BIN := bin
COMMANDS := ./server/bothyd ./cli/bothy
# The tag leaves out gin's MessagePack codec, which would be a tenth of bothyd's size.
BUILD := CGO_ENABLED=0 GOOS=$(GOOS) GOARCH=$(GOARCH) go build -tags nomsgpack -ldflags '-s -w -X main.version=$(VERSION)'
ARCHIVE := bothy-$(VERSION)-$(GOOS)-$(GOARCH)
LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
S3_SERVER := github.com/versity/versitygw/cmd/versitygw@v1.8.0
SPEC_DIFFER := github.com/oasdiff/oasdiff@v1.39.0
GOLANGCI_LINT ?= go run $(LINTER)
OASDIFF ?= go run $(SPEC_DIFFER)
SPEC := gen/spec/openapi.yaml
TYPESCRIPT := clients/typescript
WEB := server/internal/edge/web
# The packages that have files which are compiled only with the tag "testhooks".
HOOKED = $(sort $(dir $(shell find . -name '*_testhooks.go')))
# The packages that have tests which only "make nfs" compiles.
ON_NFS = $(sort $(dir $(shell find . -name 'nfs_test.go')))

PYTHON ?= python3
PYTHON_LOCK := clients/python/requirements-dev.txt
# Each version of the lock has an environment of its own, which all clones share.
VENV = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/bothy-ci/python-$(shell git hash-object $(PYTHON_LOCK) | cut -c 1-12)
# Someone who only changes the spec needs the generator, and not the far larger packages of the tests.
GENERATOR_VENV = $(VENV)$(if $(wildcard $(VENV)/complete),,-generator)
define create-venv
test -e '$(1)/complete' || { \
	$(PYTHON) -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'This needs Python 3.11 or later, with venv (apt-get install python3-venv). To name one, add PYTHON=python3.13.' >&2; exit 1; }; \
	echo 'Installing Python packages in $(1)'; \
	$(PYTHON) -m venv --clear '$(1)' && '$(1)/bin/pip' install --quiet $(2) && touch '$(1)/complete'; }
endef

# The packages whose own tests share memory between goroutines.
CONCURRENT := ./clients/bothy ./internal/artifact ./internal/blob/... ./internal/ledger/... ./internal/sizedcache ./server/internal/budget \
	./server/internal/control/... ./server/internal/edge/... ./server/internal/httpx/... ./server/internal/repo/commit \
	./server/internal/repo/gitstore ./server/internal/repo/journal ./server/internal/repo/read

.PHONY: build run install dist test race faults nfs soak fuzz bench lint compatible generate generate-go generate-python generate-typescript python python-path python-lock node-modules tools clean

build:
	$(BUILD) -o '$(BIN)/' $(COMMANDS)

run: build
	'$(BIN)/bothyd' serve

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install '$(BIN)/bothyd' '$(BIN)/bothy' '$(DESTDIR)$(PREFIX)/bin'

dist:
	$(BUILD) -trimpath -o dist/$(ARCHIVE)/ $(COMMANDS)
	cp -R README.md docs deployments dist/$(ARCHIVE)/
	tar --exclude='*.env' -C dist -czf dist/$(ARCHIVE).tar.gz $(ARCHIVE)
	rm -r dist/$(ARCHIVE)

test:
	go test -timeout 30m $(TESTFLAGS) ./...

# The race detector needs gcc on Linux. It slows parsers and mergers tenfold, and they run on one goroutine, so they are left out.
# The end-to-end tests run against bothyd and bothy built with it. The one in tests/harness plants a race in each, to show that it would be reported.
race:
	go test -race -count=1 -timeout 30m $(CONCURRENT)
	BOTHY_TEST_BUILD=race go test -count=1 -timeout 30m $(TESTFLAGS) ./tests/harness ./tests/writers ./tests/repository

faults:
	go test -count=1 -p 1 -timeout 3h -v ./tests/faults ./tests/limits -long

# This runs cells on two NFS clients in a QEMU guest. NFS chooses parts of tests/nfs/suite, as in "make nfs NFS='locks dynamodb'".
# NFS_DELEGATIONS=1 lets the server grant delegations.
nfs:
	tests/nfs/run ./suite $(NFS)

soak:
	go test -count=1 -timeout 1h -v ./tests/faults -run MixedLoad -soak 20m

fuzz:
	for package in server/internal/repo/api/smarthttp server/internal/repo/journal server/internal/repo/read/blame internal/lfs internal/snapshot; do \
		go test ./$$package -run '^$$' -fuzz . -fuzztime $(FUZZTIME) || exit 1; done
	for name in FuzzAdapters FuzzMerge; do go test ./internal/merge -run '^$$' -fuzz $$name -fuzztime $(FUZZTIME) || exit 1; done

# The packages run one at a time, so that they do not compete for the machine.
bench:
	BOTHY_CHART='$(abspath $(CHART))' go test -p 1 -timeout 2h -run '^$$' -bench '$(BENCH)' $(if $(filter SideBySide,$(BENCH)),./tests/bench,./...)

lint: python node-modules
	go vet ./...
	go vet -tags testhooks $(HOOKED)
	$(GOLANGCI_LINT) run
	$(GOLANGCI_LINT) run --build-tags testhooks $(HOOKED)
	$(GOLANGCI_LINT) run --build-tags nfs $(ON_NFS)
	'$(VENV)/bin/ruff' check --no-cache .
	'$(VENV)/bin/ruff' format --no-cache --check clients/python
	cd clients/python && '$(VENV)/bin/mypy'
	shellcheck .ci/run $(WEB)/vendor.sh $(addprefix tests/nfs/,run init guest suite)
	cd $(WEB) && npm run check
	cd $(TYPESCRIPT) && npm run check

# This fails if the current spec would break a client that was written for a released spec.
compatible:
	for released in openapi/released/*.yaml; do $(OASDIFF) breaking --fail-on WARN $$released $(SPEC) || exit 1; done

generate: generate-go generate-python generate-typescript

generate-go:
	go run ./openapi/bundle openapi/bothy.yaml $(filter-out openapi/bothy.yaml,$(sort $(wildcard openapi/*.yaml))) > $(SPEC)
	for config in openapi/codegen/*.yaml; do go tool oapi-codegen -config $$config $(SPEC) || exit 1; done

generate-python: generate-go
	@$(call create-venv,$(GENERATOR_VENV),--constraint $(PYTHON_LOCK) datamodel-code-generator ruff)
	'$(GENERATOR_VENV)/bin/python' clients/python/tools/generate.py

generate-typescript: generate-go node-modules
	cd $(TYPESCRIPT) && npm run --silent generate

# The environment in which Python is tested and linted.
python:
	@$(call create-venv,$(VENV),--no-deps --requirement $(PYTHON_LOCK))

python-path:
	@echo '$(VENV)'

# This needs uv. It keeps the pinned versions that still fit.
python-lock:
	cd clients/python && uv pip compile --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command 'make python-lock' \
		--all-extras --group dev pyproject.toml --output-file $(notdir $(PYTHON_LOCK))

# The pinned packages that generate, check and test the TypeScript SDK and the web UI.
node-modules: $(TYPESCRIPT)/node_modules/.package-lock.json $(WEB)/node_modules/.package-lock.json

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

# The Go programs that CI installs. The code generator is not among them, because go.mod pins it as a tool.
tools:
	@echo $(LINTER) $(S3_SERVER) $(SPEC_DIFFER)

clean:
	rm -rf bin dist
