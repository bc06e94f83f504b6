PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GOOS ?= $(shell go env GOOS)
GOARCH ?= $(shell go env GOARCH)
TESTFLAGS ?=

COMMANDS := ./server/bothyd ./cli/bothy
BUILD := CGO_ENABLED=0 GOOS=$(GOOS) GOARCH=$(GOARCH) go build -ldflags '-s -w -X main.version=$(VERSION)'
ARCHIVE := bothy-$(VERSION)-$(GOOS)-$(GOARCH)
OAPI_CODEGEN ?= go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0
GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
SPEC := gen/spec/openapi.yaml

.PHONY: build run install dist test lint generate clean

build:
	$(BUILD) -o bin/ $(COMMANDS)

run: build
	bin/bothyd serve

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/bothyd bin/bothy '$(DESTDIR)$(PREFIX)/bin'

dist:
	$(BUILD) -trimpath -o dist/$(ARCHIVE)/ $(COMMANDS)
	cp -R README.md docs deployments dist/$(ARCHIVE)/
	tar -C dist -czf dist/$(ARCHIVE).tar.gz $(ARCHIVE)
	rm -r dist/$(ARCHIVE)

test:
	go test -timeout 30m $(TESTFLAGS) ./...

lint:
	go vet ./...
	$(GOLANGCI_LINT) run

generate:
	go run ./openapi/bundle openapi/bothy.yaml $(filter-out openapi/bothy.yaml,$(sort $(wildcard openapi/*.yaml))) > $(SPEC)
	for config in openapi/codegen/*.yaml; do $(OAPI_CODEGEN) -config $$config $(SPEC) || exit 1; done

clean:
	rm -rf bin dist
