package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/debug"
)

const root = "../../"

// files returns the text of each file that matches one of the patterns, by its path.
func files(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range patterns {
		paths, err := filepath.Glob(root + pattern)
		simtest.Must(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			simtest.Must(t, err)
			texts[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return texts
}

func manual(t *testing.T) map[string]string { return files(t, "README.md", "docs/*.md") }

func page(t *testing.T, name string) string { return files(t, name)[filepath.Clean(root+name)] }

func blocks(text, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// The blocks of the tutorial name their files, and are checked by internal/dev/docgen.
func TestGoInTheManualComesFromCompiledFiles(t *testing.T) {
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var compiled strings.Builder
	patterns := []string{
		"example_test.go", "*/*example_test.go", "systems/*/*_test.go",
		"systems/*/internal/manual/*.go", "examples/*/*.go",
	}
	for _, source := range files(t, patterns...) {
		compiled.WriteString(squeeze(source))
	}
	checked := 0
	for path, text := range manual(t) {
		for _, block := range blocks(text, "go") {
			checked++
			if !strings.Contains(compiled.String(), squeeze(block)) {
				t.Errorf("%s has code that no example has:\n%s", path, block)
			}
		}
	}
	if checked < 40 {
		t.Errorf("only %d snippets were found", checked)
	}
}

// anchors returns what GitHub calls a page's headings in a link: lower case, with no punctuation and with hyphens
// for spaces.
func anchors(text string) []string {
	punctuation := regexp.MustCompile(`[^\w -]`)
	var names []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for path, text := range pages {
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(page(t, "README.md"), "(docs/"+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		// A call of a generic function looks like a link.
		prose := regexp.MustCompile("(?s)```go.*?```").ReplaceAllString(text, "")
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)#?([\w-]*)\)`).FindAllStringSubmatch(prose, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			if err != nil || link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s: the link %s leads nowhere", path, link[0])
			}
		}
	}
}

// runIn runs a command line in a folder.
func runIn(t *testing.T, folder string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = folder
	if out, err := cmd.CombinedOutput(); err != nil || len(out) == 0 {
		t.Errorf("%s: %v\n%s", args, err, out)
	}
}

func TestCommandsInTheREADMEWork(t *testing.T) {
	if testing.Short() || debug.Race {
		t.Skip("it builds and starts programs")
	}
	model := page(t, "scene/testdata/v1/gate.obj")
	folder := simtest.NewFolder(t, "start.csv", "x,y,z,vx,vy,vz\n1,1,1,2,0,0\n", "model.obj", model).Dir
	// Later flags win, and these keep each command short.
	smaller := map[string]string{
		"run": "--steps 2 --resolution 64x36", "verify": "--entities 200 --steps 2", "stress": "--max-entities 200 --steps 5 --budget 1m",
		"bench": "--entities 1000", "sweep": "--entities 200 --steps 2",
	}
	commands := regexp.MustCompile(`(?m)^    (skein|go run \S+) ([^#\n]*)`).FindAllStringSubmatch(page(t, "README.md"), -1)
	for _, line := range commands {
		program, args := strings.Fields(line[1]), strings.Fields(strings.ReplaceAll(line[2], "1e6", "1e3"))
		if args = slices.Concat(program, args, strings.Fields(smaller[args[0]])); program[0] == "go" {
			runIn(t, root, args...)
		} else {
			runIn(t, folder, args...)
		}
	}
	if len(commands) < 10 {
		t.Errorf("only %d commands were found", len(commands))
	}
}

func TestSceneAndScriptInTheManualRun(t *testing.T) {
	if testing.Short() {
		t.Skip("an emulated test cannot start itself")
	}
	const hopper = `{"format": "skein scene", "version": 1, "modules": {"motion": {}, "script": {}},
		"entities": [{"components": {"position": [0, 0, 0], "velocity": [0, 0, 0], "script": "hop.lua"}}]}`
	folder := simtest.NewFolder(t, "flock.json", blocks(page(t, "docs/scenes.md"), "json")[0],
		"maze.json", blocks(page(t, "docs/crowds.md"), "json")[0],
		"hop.json", hopper, "hop.lua", blocks(page(t, "docs/scripts.md"), "lua")[0]).Dir
	runIn(t, folder, "skein", "run", "flock.json", "--steps", "2", "--entities", "100")
	runIn(t, folder, "skein", "run", "maze.json", "--steps", "2")
	runIn(t, folder, "skein", "run", "hop.json", "--steps", "2")
}
