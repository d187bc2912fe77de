GO ?= go
BUILD = $(GO) build -trimpath -buildvcs=false
PROGRAMS = $(notdir $(wildcard wasm/play wasm/inspect))

.PHONY: build wasm run test lint-js

build: wasm
	CGO_ENABLED=0 $(BUILD) -o bin/dandy ./cmd/dandy

wasm: $(PROGRAMS:%=wasm-%)
	install -m 644 "$$($(GO) env GOROOT)/lib/wasm/wasm_exec.js" static/built/

wasm-%:
	GOOS=js GOARCH=wasm $(BUILD) -ldflags='-s -w' -o static/built/$*.wasm ./wasm/$*

run: build
	bin/dandy serve

lint-js:
	.ci/node_modules/.bin/biome lint --config-path .ci static
	.ci/node_modules/.bin/tsc -p .ci
