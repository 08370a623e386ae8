// Dist builds the archives of a release. Run it through "make dist".
//
//	go run ./internal/dev/dist FOLDER [OS/ARCH...]
//
// Each archive holds the skein command, built without cgo, with the manual and the licences of all that it links.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var platforms = []string{
	"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64",
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)(\.txt|\.md)?$`)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: dist FOLDER [OS/ARCH...]")
	}
	if len(os.Args) > 2 {
		platforms = os.Args[2:]
	}
	if err := release(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func release(folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		name, archive, err := build(platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(folder, name))
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o644)
}

func build(platform string) (name string, archive []byte, err error) {
	staging, err := os.MkdirTemp("", "skein-dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(staging)
	goos, goarch, _ := strings.Cut(platform, "/")
	name = "skein-" + goos + "-" + goarch
	if err := fill(filepath.Join(staging, name), goos, goarch); err != nil {
		return "", nil, err
	}
	var out bytes.Buffer
	if goos == "windows" {
		name += ".zip"
		err = writeZip(&out, os.DirFS(staging))
	} else {
		name += ".tar.gz"
		err = writeTar(&out, os.DirFS(staging))
	}
	return name, out.Bytes(), err
}

// fill puts the contents of one platform's archive in a folder.
func fill(folder, goos, goarch string) error {
	if err := os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	for _, name := range []string{"LICENSE", "README.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o644); err != nil {
			return err
		}
	}
	goTool := func(args ...string) *exec.Cmd {
		cmd := exec.Command("go", args...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
		cmd.Stderr = os.Stderr
		return cmd
	}
	if err := goTool("build", "-trimpath", "-ldflags=-s -w", "-o", folder, "./cmd/skein").Run(); err != nil {
		return err
	}
	const nameAndFolder = `{{if .Standard}}Go {{.Root}}` +
		`{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`
	modules, err := goTool("list", "-deps", "-f", nameAndFolder, "./cmd/skein").Output()
	if err != nil {
		return err
	}
	distinct := slices.Compact(slices.Sorted(strings.Lines(string(modules))))
	return writeNotices(filepath.Join(folder, "NOTICES"), distinct)
}

// writeNotices joins the licences of modules, each given as its name, a space and its folder.
func writeNotices(file string, modules []string) error {
	var notices []byte
	for _, module := range modules {
		name, folder, _ := strings.Cut(strings.TrimSpace(module), " ")
		licences, _ := fs.Glob(os.DirFS(folder), "*") // the pattern is well formed
		licences = slices.DeleteFunc(licences, func(name string) bool { return !licenceName.MatchString(name) })
		if len(licences) == 0 {
			return fmt.Errorf("%s has no licence in %s", name, folder)
		}
		for _, licence := range licences {
			text, err := os.ReadFile(filepath.Join(folder, licence))
			if err != nil {
				return err
			}
			notices = fmt.Appendf(notices, "== %s\n\n%s\n", name, text)
		}
	}
	return os.WriteFile(file, notices, 0o644)
}

func writeZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}

func writeTar(w io.Writer, files fs.FS) error {
	zipped := gzip.NewWriter(w)
	archive := tar.NewWriter(zipped)
	return errors.Join(archive.AddFS(files), archive.Close(), zipped.Close())
}
