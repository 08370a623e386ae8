package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	simtest.Must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// echo stands in for the shell.
func echo(script, _ string) (string, error) { return script, nil }

// The commands take minutes, so "make installing" runs those.
func TestTheTutorialEndsAsItsExample(t *testing.T) {
	dir := t.TempDir()
	_, err := follow(read(t, "../../../docs/tutorial.md"), dir, echo)
	simtest.Must(t, err)
	for _, name := range []string{"main.go", "tick.go", "loop.go", "rule.go"} {
		simtest.Equal(t, name, read(t, dir, name), read(t, "../../../examples/fireflies", name))
	}
}

func TestOutputsAreCutAsAsked(t *testing.T) {
	const command = "```sh\none\ntwo\n\nthree\n```\n\n```text"
	for option, want := range map[string]string{
		"": "one\ntwo\n\nthree\n", " lines=^t": "two\nthree\n", " until=^th": "one\ntwo\n",
	} {
		fresh, err := follow(command+option+"\nstale\n```\n", t.TempDir(), echo)
		simtest.Must(t, err)
		simtest.Equal(t, "the page", fresh, command+option+"\n"+want+"```\n")
	}
}

func TestADiffMustFitInOnePlace(t *testing.T) {
	_, err := follow("```go file=a.go\nx\nx\n```\n```diff file=a.go\n-x\n+y\n```\n", t.TempDir(), echo)
	simtest.Fails(t, err, "fits in 2 places")
}
