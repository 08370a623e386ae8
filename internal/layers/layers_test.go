package layers_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/skein/skein"

// From the bottom up. A name that ends in a slash covers all below it.
var layers = [][]string{
	{"internal/platform/", "internal/debug"},
	{"internal/kernel", "internal/kernel/"},
	{"jobs", "vec", "internal/keyed", "internal/flat", "internal/params", "internal/numcsv", "internal/chart", "internal/utf", "internal/strict", "internal/archive"},
	{"internal/cells", "asset", "gfx", "internal/paint"},
	{"soa", "spatial", "profiler"},
	{"systems", "internal/codec"},
	{"internal/rhi", "internal/rhi/"},
	{"render"},
	{"scene", "internal/importer", "internal/importer/", "internal/index", "systems/transform", "systems/nearby", "systems/visibility"},
	{"systems/"},
	{"internal/screen", "internal/viewer"},
	{"."},
	{"cli", "bench", "bench/", "profiler/report", "editor", "internal/scenario", "internal/command", "internal/replay", "internal/stress", "internal/simtest", "internal/simtest/", "internal/layers", "internal/pack", "internal/edit"},
	{"cmd/", "internal/docgen", "internal/dist", "examples/"},
}

func covers(pattern, pkg string) bool {
	return pattern == pkg || strings.HasSuffix(pattern, "/") && strings.HasPrefix(pkg, pattern)
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer []string) bool {
		return slices.ContainsFunc(layer, func(pattern string) bool { return covers(pattern, pkg) })
	})
}

// violation says why pkg may not import path, or is empty.
func violation(pkg, path string) string {
	imported, ours := relative(path)
	from, to := layerOf(pkg), layerOf(imported)
	switch {
	case path == "C" || path == "syscall" || strings.HasPrefix(path, "golang.org/x/sys") || strings.Contains(path, "glfw"):
		if !covers("internal/platform/", pkg) && (path != "C" || pkg != "editor") {
			return "only the platform layer may"
		}
	case !ours:
	case to > from:
		return "it lies in a higher layer"
	case to == from && from == layerOf("soa"):
		return "each of these must be usable without the others"
	case (from == layerOf("scene") || from == layerOf("systems/flock")) && (to == layerOf("render") || to == layerOf("internal/rhi")):
		return "scenes and gameplay never draw"
	case imported == "bench" && pkg == "cli":
		return "users' programs would link the benchmarks"
	case from == layerOf("systems/flock") && pkg != "systems/flock" && imported != "internal/platform/speaker" && strings.HasPrefix(imported, "internal/"):
		return "gameplay is written on the public API"
	case strings.HasPrefix(pkg, "examples/") && strings.HasPrefix(imported, "internal/"):
		return "examples are written on the public API"
	}
	return ""
}

func relative(path string) (string, bool) {
	if path == module {
		return ".", true
	}
	return strings.CutPrefix(path, module+"/")
}

func TestImportsPointDown(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks every target from any one")
	}
	for _, target := range []string{"linux/amd64", "linux/arm64", "darwin/arm64", "windows/amd64", "js/wasm"} {
		for _, tags := range []string{"", "purego,skeindebug,gl,editor,audio"} {
			goos, goarch, _ := strings.Cut(target, "/")
			list := exec.CommandContext(t.Context(), "go", "list", "-e", "-tags="+tags, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../../...")
			list.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=1", "GOPROXY=off")
			out, err := list.Output()
			if err != nil || len(out) == 0 {
				t.Fatalf("go list for %s: %v", target, err)
			}
			for line := range strings.Lines(string(out)) {
				paths := strings.Fields(line)
				pkg, _ := relative(paths[0])
				if layerOf(pkg) < 0 {
					t.Fatalf("%s belongs to no layer", pkg)
				}
				for _, path := range paths[1:] {
					if why := violation(pkg, path); why != "" {
						t.Errorf("on %s, %s imports %s, but %s", target, pkg, path, why)
					}
				}
			}
		}
	}
}

func TestProgramsLinkOnlyWhatTheyUse(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks every target from any one")
	}
	links := func(tags, pkg, word string) bool {
		list := exec.CommandContext(t.Context(), "go", "list", "-e", "-deps", "-tags="+tags, module+pkg)
		list.Env = append(os.Environ(), "CGO_ENABLED=1", "GOPROXY=off") // a name will do for what is not downloaded
		out, err := list.Output()
		if err != nil {
			t.Fatalf("go list %s: %v", pkg, err)
		}
		return strings.Contains(string(out), word)
	}
	for _, word := range []string{"imgui", module + "/editor", module + "/internal/edit"} {
		if links("gl,audio", "/cmd/skein", word) || !links("gl,editor", "/cmd/skein", word) {
			t.Errorf("%s should be linked with the tag editor, and only then", word)
		}
	}
	for _, pkg := range []string{"/soa", "/jobs", "/spatial", "/profiler", "/vec"} {
		for _, word := range []string{"kong", module + "/cli", module + "/gfx", "/internal/chart", "/internal/rhi", "image", "html"} {
			if links("gl,editor,audio", pkg, word) {
				t.Errorf("%s links %s", pkg, word)
			}
		}
	}
}

func TestRulesRejectWhatTheyShould(t *testing.T) {
	for _, edge := range [][2]string{
		{"jobs", module + "/soa"}, {"soa", module + "/spatial"}, {"systems", module}, {"cli", "syscall"},
		{"systems/visibility", module + "/render"}, {"systems/steer", module + "/internal/cells"}, {"cli", module + "/bench"},
	} {
		if violation(edge[0], edge[1]) == "" {
			t.Errorf("%s may import %s", edge[0], edge[1])
		}
	}
}
