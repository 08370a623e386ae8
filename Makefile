LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GEN := internal/kernel/gen

.PHONY: build view test vet generate generated variants display editor packing windows browser lint benchmarks ci

build:
	go build -o bin/skein ./cmd/skein

view:
	@.ci/need-gl
	go run -tags gl ./cmd/skein view $(or $(TARGET),flock)

test:
	go test ./...

vet:
	go vet ./...
	go vet -tags purego,skeindebug,gl,audio ./...
	GOOS=darwin GOARCH=arm64 go vet ./...
	GOOS=windows go vet ./...
	GOOS=js GOARCH=wasm go vet ./...
	go -C $(GEN) vet ./...

generate:
	go -C $(GEN) generate ./...

# The committed assembly and module files are what the tools would write.
generated: generate
	git diff --exit-code -- '*.s'
	go mod tidy -diff
	go -C $(GEN) mod tidy -diff

# The golden hashes hold in each of these builds.
variants:
	CGO_ENABLED=1 go test -race ./...
	CGO_ENABLED=0 go test -short -tags purego ./...
	go test -short -tags skeindebug ./...
	GOARCH=amd64 GOAMD64=v3 go test -short ./...
	GOARCH=arm64 go test -short -exec qemu-aarch64 ./...

# What needs a display runs on a virtual one, a package at a time as they share its keyboard.
display:
	@.ci/need-gl
	SKEIN_GLSLANG=glslangValidator xvfb-run -a -s "-screen 0 1280x720x24 -noreset" \
		go test -p 1 -tags gl . ./render ./internal/rhi/... ./internal/scenario ./examples/...

editor:
	@.ci/need-gl
	go vet -tags gl,editor ./editor ./cli
	xvfb-run -a -s "-screen 0 1280x720x24 -noreset" go test -tags gl,editor ./editor

packing:
	SKEIN_PACK=1 go test ./internal/pack
	go test -tags audio ./systems/audio

windows:
	CGO_ENABLED=1 GOOS=windows CC=x86_64-w64-mingw32-gcc go build -tags gl,audio -o bin/windows/ ./cmd/skein ./examples/lanes

browser:
	npm --prefix profiler/report/testdata/browser ci --no-audit --no-fund
	SKEIN_BROWSER="$$(command -v chromium)" go test -count=1 -run Chromium -v ./profiler/report

lint: bin/golangci-lint
	bin/golangci-lint run
	cd $(GEN) && $(CURDIR)/bin/golangci-lint run

bin/golangci-lint:
	GOBIN=$(CURDIR)/bin go install $(LINTER)

# Measures the figures and plots of the docs again.
benchmarks: build
	PATH="$(CURDIR)/bin:$$PATH" go run ./internal/docgen docs/benchmarks.md docs/experiments.md
	cd docs/plots && rm -f transform.svg branchy.svg cull.svg flock.svg

ci:
	.ci/run
