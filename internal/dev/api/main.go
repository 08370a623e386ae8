// Api fails unless Skein's public API is the one recorded in the file skein.api. With -record it
// records additions, but never a change that would break a program. Run it through "make api".
//
// It is a module of its own, so that importers of Skein do not depend on its tools.
package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

const (
	module = "github.com/skein/skein"
	record = "skein.api"
)

func main() {
	write := flag.Bool("record", false, "record compatible changes")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*write); err != nil {
		log.Fatal(err)
	}
}

func run(write bool) error {
	present, err := load()
	if err != nil {
		return err
	}
	recorded, err := read()
	if err != nil && (!write || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	breaking, added := compare(recorded, present)
	switch {
	case len(breaking) > 0:
		return fmt.Errorf("programs written against a release would break:\n%s", strings.Join(breaking, "\n"))
	case write:
		return store(present)
	case len(added) > 0:
		return fmt.Errorf("if these can stay for ever, run \"make api-record\":\n%s", strings.Join(added, "\n"))
	}
	return nil
}

func load() (public []*types.Package, err error) {
	config := &packages.Config{
		Dir:        "../../..",
		Mode:       packages.NeedName | packages.NeedTypes,
		BuildFlags: []string{"-tags=editor"},
	}
	all, err := packages.Load(config, "./...")
	for _, p := range all {
		if len(p.Errors) > 0 {
			return nil, p.Errors[0]
		}
		if p.Name != "main" && !strings.Contains(p.PkgPath, "/internal/") {
			public = append(public, p.Types)
		}
	}
	slices.SortFunc(public, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	return public, err
}

// store writes a zip file with each package's export data, which has no source positions.
func store(public []*types.Package) error {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, p := range public {
		w, err := archive.Create(p.Path())
		if err != nil {
			return err
		}
		if err := gcexportdata.Write(w, token.NewFileSet(), p); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(record, out.Bytes(), 0o644)
}

func read() (public []*types.Package, err error) {
	archive, err := zip.OpenReader(record)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	for _, file := range archive.File {
		r, err := file.Open()
		if err != nil {
			return nil, err
		}
		p, err := gcexportdata.Read(r, token.NewFileSet(), map[string]*types.Package{}, file.Name)
		if err != nil {
			return nil, err
		}
		public = append(public, p)
	}
	return public, nil
}

func compare(recorded, present []*types.Package) (breaking, added []string) {
	report := apidiff.ModuleChanges(
		&apidiff.Module{Path: module, Packages: recorded},
		&apidiff.Module{Path: module, Packages: present},
	)
	for _, change := range report.Changes {
		if change.Compatible || strings.Contains(change.Message, "SimulationVersion: value changed") {
			added = append(added, change.Message)
		} else {
			breaking = append(breaking, change.Message)
		}
	}
	return breaking, added
}
