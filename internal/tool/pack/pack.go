// Package pack builds a game for shipping: one program, and one archive of its assets.
package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/format/archive"
	"github.com/skein/skein/internal/platform/safefile"
)

// Config says what to pack. Zero fields mean defaults.
type Config struct {
	Package  string // the game's main package, as the go command names it
	Output   string // the folder to write in
	Assets   string // the default is the package's folder "assets"
	OS, Arch string
	Tags     []string
	Log      *slog.Logger
}

// Pack returns the files that it has written. If it fails, the output folder is as it was.
func Pack(ctx context.Context, c Config) (written []string, err error) {
	c.OS, c.Arch = cmp.Or(c.OS, runtime.GOOS), cmp.Or(c.Arch, runtime.GOARCH)
	if slices.Contains(c.Tags, "editor") {
		return nil, errors.New("a packed game has no editor; leave that tag out")
	}
	found, err := c.goTool(ctx, "list", "-f", "{{.Name}}\n{{.ImportPath}}\n{{.Dir}}", c.Package)
	if err != nil {
		return nil, err
	}
	facts := strings.Split(strings.TrimSpace(found), "\n")
	if len(facts) != 3 || facts[0] != "main" {
		return nil, fmt.Errorf("%s is not one main package", c.Package)
	}
	importPath, packageDir := facts[1], facts[2]
	c.Assets = cmp.Or(c.Assets, filepath.Join(packageDir, "assets"))
	if inside, err := filepath.Rel(absolute(c.Assets), absolute(c.Output)); err == nil && filepath.IsLocal(inside) {
		return nil, fmt.Errorf("%s is among the assets, so it would be packed next time; name another folder", c.Output)
	}
	_, err = os.Stat(c.Output)
	outputIsNew := err != nil
	if err := os.MkdirAll(c.Output, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the folder %s: %w", c.Output, errors.Unwrap(err))
	}
	work, err := os.MkdirTemp(c.Output, ".pack")
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", c.Output, errors.Unwrap(err))
	}
	defer func() {
		_ = os.RemoveAll(work)
		if err != nil && outputIsNew {
			_ = os.Remove(c.Output) // it is empty
		}
	}()
	name := path.Base(importPath)
	program := name
	if c.OS == "windows" {
		program += ".exe"
	}
	if err := c.writeArchive(filepath.Join(work, name+".pack")); err != nil {
		return nil, err
	}
	built := absolute(filepath.Join(work, program))
	if _, err := c.goTool(ctx, "build", "-trimpath", "-ldflags=-s -w", "-o", built, c.Package); err != nil {
		return nil, err
	}
	return install(work, c.Output, program, name+".pack")
}

func absolute(name string) string {
	full, _ := filepath.Abs(name) // on failure the next use of it fails
	return full
}

// goTool runs the go command for the target system, and returns its output.
func (c *Config) goTool(ctx context.Context, verb string, args ...string) (string, error) {
	tags := "-tags=" + strings.Join(c.Tags, ",")
	cmd := exec.CommandContext(ctx, "go", slices.Concat([]string{verb, tags}, args)...)
	cmd.Env = append(os.Environ(), "GOOS="+c.OS, "GOARCH="+c.Arch, "CGO_ENABLED=0")
	if slices.Contains(c.Tags, "gl") || slices.Contains(c.Tags, "audio") {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1")
		if c.OS == "windows" && c.Arch == "amd64" && runtime.GOOS != "windows" && os.Getenv("CC") == "" {
			const compiler = "x86_64-w64-mingw32-gcc"
			if _, err := exec.LookPath(compiler); err != nil {
				return "", errors.New("a window on Windows needs " + compiler +
					"; install g++-mingw-w64-x86-64-win32, or set CC")
			}
			cmd.Env = append(cmd.Env, "CC="+compiler)
		}
	}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		reason := cmp.Or(strings.TrimSpace(stderr.String()), err.Error())
		return "", cmp.Or(ctx.Err(), fmt.Errorf("go %s %s: %s", verb, c.Package, reason))
	}
	return string(out), nil
}

func (c *Config) writeArchive(name string) error {
	store := asset.NewStore(c.Log)
	if err := store.Open(c.Assets); err != nil {
		return fmt.Errorf("%w; name their folder with --assets", err)
	}
	var entries []archive.Entry
	for _, f := range store.Files() {
		entry := archive.Entry{Path: f.Path}
		if f.Imported {
			entry.ID = f.ID
		}
		entries = append(entries, entry)
	}
	return safefile.Write(name, func(w io.Writer) error { return archive.Write(w, os.DirFS(c.Assets), entries) })
}

// install moves files from one folder to another, all or none.
func install(from, to string, names ...string) ([]string, error) {
	var written []string
	backup := func(target string) string { return filepath.Join(from, filepath.Base(target)+".old") }
	rollBack := func(target string, cause error) error {
		for _, moved := range written {
			_ = os.Remove(moved)
			_ = os.Rename(backup(moved), moved) // there may have been no old one
		}
		return fmt.Errorf("cannot replace %s: %w", target, cause)
	}
	for _, name := range names {
		target := filepath.Join(to, name)
		if info, err := os.Lstat(target); err == nil {
			if info.IsDir() {
				return nil, rollBack(target, errors.New("it is a folder"))
			}
			if err := os.Rename(target, backup(target)); err != nil {
				return nil, rollBack(target, err)
			}
		}
		written = append(written, target) // before the move, so that the old file comes back if that fails
		if err := os.Rename(filepath.Join(from, name), target); err != nil {
			return nil, rollBack(target, err)
		}
	}
	return written, nil
}
