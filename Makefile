LINTER := 2.12.2
API := internal/dev/api
WINDOWS_CC ?= x86_64-w64-mingw32-gcc

# The packages whose bits are promised, and the core of those.
CORE := . ./jobs ./soa ./spatial ./profiler ./vec ./systems ./systems/compiled ./systems/flock ./systems/nearby ./systems/transform ./internal/tool/scenario
SIMULATION := $(CORE) ./systems/... ./scene ./examples/... ./internal/kernel/...

.PHONY: build view dist test vet generate generated api api-record variants race tagged arm64 wasm
.PHONY: display editor packing windows installing released browser outside lua cluster busy lint fuzz benchmarks ci

build:
	go build -o bin/skein ./cmd/skein

view:
	@.ci/need-gl
	go run -tags gl ./cmd/skein view $(or $(TARGET),flock)

dist:
	go run ./internal/dev/dist dist

test:
	go test ./...

vet:
	go vet ./...
	go vet -tags skeindebug,gl,audio ./...
	GOOS=darwin GOARCH=arm64 go vet ./internal/platform/...
	go -C $(API) vet ./...

generate:
	go generate ./cmd/skeinc/internal/kernels
	go tool skeinc ./...

# The committed assembly and module files are what the tools would write.
generated:
	go tool skeinc --check ./...
	go generate ./cmd/skeinc/internal/kernels
	git diff --exit-code -- '*.s'
	go mod tidy -diff
	go -C $(API) mod tidy -diff

api:
	go -C $(API) run .

api-record:
	go -C $(API) run . -record

# The golden hashes hold in each of these builds. Each compiles all it imports afresh, so none vets again.
variants: race tagged arm64 wasm

race:
	CGO_ENABLED=1 go test -vet=off -short -race ./...

tagged:
	go test -vet=off -short -tags purego ./vec ./spatial ./systems/compiled ./systems/flock ./systems/transform
	GOARCH=amd64 GOAMD64=v3 go test -vet=off -short -tags skeindebug $(SIMULATION) ./cli

arm64:
	GOARCH=arm64 go test -vet=off -short -exec qemu-aarch64 $(SIMULATION)
	go test -vet=off ./cmd/skeinc -run Random -rules 60 -seed 2 -arm64 qemu-aarch64

# WebAssembly has little room for the environment.
wasm:
	GOOS=js GOARCH=wasm go test -vet=off -short -exec "env -i PATH=$$(dirname $$(command -v node)):/usr/bin:/bin $$(go env GOROOT)/lib/wasm/go_js_wasm_exec" $(CORE)

# What needs a display runs on a virtual one, a package at a time as they share its keyboard.
display:
	@.ci/need-gl
	SKEIN_GLSLANG=glslangValidator xvfb-run -a -s "-screen 0 1280x720x24 -noreset" \
		go test -vet=off -short -p 1 -tags gl . ./render ./internal/rhi/gl ./internal/platform/window ./internal/tool/scenario ./examples/dogfight ./examples/lanes

editor:
	@.ci/need-gl
	go vet -tags gl,editor ./editor ./cli
	xvfb-run -a -s "-screen 0 1280x720x24 -noreset" go test -tags gl,editor ./editor

packing:
	SKEIN_PACK=1 go test ./internal/tool/pack
	go test -tags audio ./systems/audio

windows:
	CGO_ENABLED=1 GOOS=windows CC="$(WINDOWS_CC)" go build -tags gl,audio -ldflags=-extld=x86_64-w64-mingw32-gcc -o /dev/null ./cmd/skein

installing:
	.ci/publish .ci/install

released:
	.ci/released

browser:
	npm --prefix profiler/report/testdata/browser ci --no-audit --no-fund
	SKEIN_BROWSER="$$(command -v chromium)" go test -count=1 -p 1 -run Chromium -v ./profiler/report ./internal/display/live

outside: bin/.python
	SKEIN_PYTHON=$(CURDIR)/bin/.python/bin/python go test -count=1 -run Pyarrow -v ./cmd/skein

bin/.python:
	micromamba create -q -y -p $(CURDIR)/$@ -c conda-forge pyarrow ase || \
		{ python3 -m venv --clear $@ && $@/bin/pip install -q pyarrow ase; }

lua:
	SKEIN_LUA=lua5.1 go test -count=1 -run Lua51 ./systems/script

cluster:
	SKEIN_SLURM=1 go test -count=1 -run Slurm -v $(if $(filter 0,$(shell id -u)),,-exec "sudo -E env PATH=$$PATH") ./cmd/skein

busy:
	SKEIN_ALONE=1 go test -count=1 -run BusyMachine -v ./cmd/skein

# Each checkout has its own cache, as the entries name files by their full paths.
lint: bin/golangci-lint
	for module in . $(API); do for config in .golangci.yml .golangci-new.yml; do \
		(cd $$module && GOLANGCI_LINT_CACHE=$(CURDIR)/bin/.lint $(CURDIR)/bin/golangci-lint run --config $(CURDIR)/$$config) || exit; \
	done; done

# Building the linter takes minutes, so a ready one is used where micromamba can fetch it.
bin/golangci-lint:
	micromamba create -q -y -p $(CURDIR)/bin/.conda -c conda-forge golangci-lint=$(LINTER) && cp bin/.conda/$@ $@ || \
		GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINTER)

fuzz:
	git grep -o '^func Fuzz[A-Za-z]*' | sed 's|/[^/]*:func||' | while read -r package target; do \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(or $(TIME),5m) -fuzzminimizetime 5x ./$$package || exit; \
	done

# Measures the figures and plots of the docs again. The tutorial uses what is committed.
benchmarks: build
	rm -rf bin/vicsek
	PATH="$(CURDIR)/bin:$$PATH" go run ./internal/dev/docgen docs/benchmarks.md docs/experiments.md docs/rules.md
	.ci/publish sh -c 'go run ./internal/dev/docgen -in "$$SCRATCH" docs/tutorial.md'
	cd docs/plots && rm -f transform.svg branchy.svg cull.svg flock.svg

ci:
	.ci/run
