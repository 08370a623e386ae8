package layers_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
)

const (
	module = "github.com/skein/skein"
	root   = "../../.."
)

// A layer is a row of the table in docs/architecture.md.
type layer struct {
	name     string
	patterns []string // paths of packages; one that ends in "/..." covers all below it too
}

// architecture is the layers, from the top down.
type architecture []layer

// readArchitecture takes the layers from the manual, so that the two cannot disagree.
func readArchitecture(t *testing.T) architecture {
	page, err := os.ReadFile(root + "/docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	row := regexp.MustCompile("(?m)^\\| (\\w+) \\| (`[^|]+) \\|")
	code := regexp.MustCompile("`([^`]+)`")
	var layers architecture
	for _, cells := range row.FindAllStringSubmatch(string(page), -1) {
		l := layer{name: cells[1]}
		for _, pattern := range code.FindAllStringSubmatch(cells[2], -1) {
			l.patterns = append(l.patterns, pattern[1])
		}
		layers = append(layers, l)
	}
	return layers
}

func covers(pattern, pkg string) bool {
	parent, wild := strings.CutSuffix(pattern, "/...")
	return pkg == parent || wild && strings.HasPrefix(pkg, parent+"/")
}

// find returns the depth and the name of the layer with the longest pattern that covers pkg.
func (a architecture) find(pkg string) (depth int, name string) {
	longest := 0
	for i, l := range a {
		for _, pattern := range l.patterns {
			if covers(pattern, pkg) && len(pattern) > longest {
				longest = len(pattern)
				depth, name = i, l.name
			}
		}
	}
	return depth, name
}

// violation says why pkg may not import path, or is empty.
func (a architecture) violation(pkg, path string) string {
	imported, ours := relative(path)
	fromDepth, from := a.find(pkg)
	toDepth, to := a.find(imported)
	standalone := []string{"soa", "spatial", "profiler"}
	internal := strings.HasPrefix(imported, "internal/")
	switch {
	case path == "C" && pkg == "editor": // for ImGui
		return ""
	case touchesSystem(path) && from != "Platform":
		return "only the platform layer may"
	case !ours:
		return ""
	case toDepth < fromDepth:
		return "it lies in a higher layer"
	case slices.Contains(standalone, pkg) && slices.Contains(standalone, imported):
		return "each of these must be usable without the others"
	case (from == "Scene" || from == "Gameplay") && to == "Render":
		return "scenes and gameplay never draw"
	case pkg == "cli" && imported == "bench":
		return "users' programs would link the benchmarks"
	case from == "Gameplay" && internal && imported != "internal/platform/speaker":
		return "gameplay is written on the public API"
	case (covers("examples/...", pkg) || pkg == "internal/tool/scenario") && internal:
		return "examples and scenarios are written on the public API"
	case covers("internal/dev/...", imported) && !covers("internal/dev/...", pkg):
		return "that is for tests and maintainers only"
	}
	return ""
}

func touchesSystem(path string) bool {
	return path == "C" || path == "syscall" || covers("golang.org/x/sys/...", path) || strings.Contains(path, "glfw")
}

// relative returns a path as the manual writes it, and whether it lies in this module.
func relative(path string) (string, bool) {
	if path == module {
		return "skein", true
	}
	return strings.CutPrefix(path, module+"/")
}

// goList runs "go list" with no network: a name will do for what is not downloaded.
func goList(t *testing.T, env []string, args ...string) string {
	list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-e"}, args...)...)
	list.Dir = root
	list.Env = slices.Concat(os.Environ(), env, []string{"CGO_ENABLED=1", "GOPROXY=off"})
	out, err := list.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("%v go list %v: %v", env, args, err)
	}
	return string(out)
}

func TestImportsPointDown(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks every target from any one")
	}
	layers := readArchitecture(t)
	var packages []string
	targets := []string{"linux/amd64", "linux/arm64", "darwin/arm64", "windows/amd64", "js/wasm"}
	for _, target := range simtest.Effort(targets, targets[:1]) {
		goos, goarch, _ := strings.Cut(target, "/")
		env := []string{"GOOS=" + goos, "GOARCH=" + goarch}
		for _, tags := range []string{"", "purego,skeindebug,gl,editor,audio"} {
			list := goList(t, env, "-tags="+tags, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
			for line := range strings.Lines(list) {
				paths := strings.Fields(line)
				pkg, _ := relative(paths[0])
				packages = append(packages, pkg)
				if _, name := layers.find(pkg); name == "" {
					t.Fatalf("%s belongs to no layer of docs/architecture.md", pkg)
				}
				for _, path := range paths[1:] {
					if why := layers.violation(pkg, path); why != "" {
						t.Errorf("on %s, %s imports %s, but %s", target, pkg, path, why)
					}
				}
			}
		}
	}
	for _, l := range layers {
		for _, pattern := range l.patterns {
			if !slices.ContainsFunc(packages, func(pkg string) bool { return covers(pattern, pkg) }) {
				t.Errorf("docs/architecture.md names %s, and there is no such package", pattern)
			}
		}
	}
}

func TestProgramsLinkOnlyWhatTheyUse(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks every target from any one")
	}
	linked := func(tags, pkg string) string { return goList(t, nil, "-deps", "-tags="+tags, pkg) }
	player, editor := linked("gl,audio", "./cmd/skein"), linked("gl,editor", "./cmd/skein")
	for _, word := range []string{"imgui", module + "/editor"} {
		if strings.Contains(player, word) || !strings.Contains(editor, word) {
			t.Errorf("%s should be linked with the tag editor, and only then", word)
		}
	}
	heavy := []string{
		"kong", module + "/cli", module + "/gfx", "/internal/tool", "/internal/rhi", "image", "html", "net/http",
	}
	for _, pkg := range []string{"./soa", "./jobs", "./spatial", "./profiler", "./vec"} {
		deps := linked("gl,editor,audio", pkg)
		for _, word := range heavy {
			if strings.Contains(deps, word) {
				t.Errorf("%s links %s", pkg, word)
			}
		}
	}
}

func TestRulesRejectWhatTheyShould(t *testing.T) {
	layers := readArchitecture(t)
	for _, edge := range [][2]string{
		{"jobs", module + "/soa"},
		{"soa", module + "/spatial"},
		{"systems", module},
		{"cli", "syscall"},
		{"cli", module + "/bench"},
		{"cli", module + "/internal/dev/simtest"},
		{"systems/visibility", module + "/render"},
		{"systems/steer", module + "/internal/merge"},
		{"examples/lanes", module + "/internal/merge"},
	} {
		if layers.violation(edge[0], edge[1]) == "" {
			t.Errorf("%s may import %s", edge[0], edge[1])
		}
	}
}
