package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein/cmd/skeinc/internal/command"
)

const skein = "github.com/skein/skein"

// A module is one in a folder of its own, which uses this checkout.
type module struct {
	*testing.T
	dir string
}

// newModule names the module as if it lay within Skein's, so that it may choose its kernel.
func newModule(t *testing.T) module {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	m := module{T: t, dir: t.TempDir()}
	root, err := filepath.Abs("../..")
	m.must(err)
	requirements := strings.Replace(m.read(filepath.Join(root, "go.mod")), "module "+skein, "module "+skein+"/trial", 1)
	m.write("go.mod", requirements+"require "+skein+" v0.0.0\nreplace "+skein+` => "`+filepath.ToSlash(root)+"\"\n")
	m.write("go.sum", m.read(filepath.Join(root, "go.sum")))
	return m
}

func (m module) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m module) read(path string) string {
	m.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.dir, path)
	}
	text, err := os.ReadFile(path)
	m.must(err)
	return string(text)
}

func (m module) write(name, text string) {
	m.Helper()
	m.must(os.WriteFile(filepath.Join(m.dir, name), []byte(text), 0o644))
}

// skeinc returns what the command printed.
func (m module) skeinc(args ...string) (string, error) {
	var output strings.Builder
	err := command.Run(m.dir, args, &output, &output)
	return output.String(), err
}

func (m module) generate() {
	m.Helper()
	_, err := m.skeinc()
	m.must(err)
}

// goCommand returns the standard output and the standard error of the go command.
func (m module) goCommand(environment []string, args ...string) (stdout, stderr string, err error) {
	cmd := exec.CommandContext(m.Context(), "go", args...)
	cmd.Dir = m.dir
	cmd.Env = append(os.Environ(), environment...)
	var errors bytes.Buffer
	cmd.Stderr = &errors
	output, err := cmd.Output()
	return string(output), errors.String(), err
}
