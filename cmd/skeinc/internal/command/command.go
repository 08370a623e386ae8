// Package command is the command line of skeinc, and its reading and writing of output.
package command

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/skein/skein/cmd/skeinc/internal/glue"
	"github.com/skein/skein/cmd/skeinc/internal/load"
)

// ErrUsage says that the arguments were wrong, which has been reported.
var ErrUsage = errors.New("wrong arguments")

const usage = `Usage: skeinc [--check] [--explain] [PACKAGES]

Compiles the functions marked //skein:rule in some packages, by default the one here, and writes the output beside them.

  --check    write nothing, and fail if the output is stale
  --explain  write nothing, and print what each rule costs
`

// Run runs the command in a folder. It writes nothing unless every rule compiles.
func Run(dir string, args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("skeinc", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() { fmt.Fprint(stderr, usage) }
	check, explain := flags.Bool("check", false, ""), flags.Bool("explain", false, "")
	var patterns []string
	for len(args) > 0 { // flags may follow packages
		if err := flags.Parse(args); err != nil {
			return errors.Join(ErrUsage, err)
		}
		next := min(1, flags.NArg())
		patterns = append(patterns, flags.Args()[:next]...)
		args = flags.Args()[next:]
	}
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	packages, err := load.Packages(dir, patterns...)
	if err != nil {
		return err
	}
	b := build{files: map[string][]byte{}}
	var errs []error
	for _, pkg := range packages {
		errs = append(errs, b.add(pkg, stderr))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if len(b.explanations) == 0 {
		fmt.Fprintln(stderr, "skeinc: there are no rules here; mark a function with //skein:rule")
	}
	if *explain {
		fmt.Fprint(stdout, strings.Join(b.explanations, "\n"))
	}
	if *explain && !*check {
		return nil
	}
	return b.update(*check)
}

// A build is what the output should be.
type build struct {
	files        map[string][]byte // by path; nil for one that should be gone
	explanations []string
}

func (b *build) add(pkg *load.Package, warnings io.Writer) error {
	paths, err := load.FilesIn(pkg.Dir)
	errs := []error{err}
	for _, path := range paths {
		if load.IsOutput(path) {
			b.files[path] = nil
		}
	}
	for _, path := range pkg.Skipped {
		fmt.Fprintf(warnings,
			"%s: build constraints leave its rules out; to compile them, set GOFLAGS=-tags=… or GOOS\n", path)
		for _, suffix := range load.Suffixes {
			delete(b.files, strings.TrimSuffix(path, ".go")+suffix)
		}
	}
	for _, file := range pkg.Files {
		output, err := glue.Compile(file)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		maps.Copy(b.files, output.Files)
		b.explanations = append(b.explanations, output.Explanations...)
	}
	return errors.Join(errs...)
}

// update makes the files what they should be, or only reports those that are not.
func (b *build) update(onlyCheck bool) error {
	var errs []error
	for _, path := range slices.Sorted(maps.Keys(b.files)) {
		wanted := b.files[path]
		found, err := os.ReadFile(path)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
		case bytes.Equal(bytes.ReplaceAll(found, []byte("\r"), nil), wanted): // Git may have changed the line ends
			continue
		case len(found) > 0 && !bytes.HasPrefix(found, []byte(glue.Header)):
			err = fmt.Errorf("%s has a name that skeinc uses, and was not written by it; rename it", path)
		case onlyCheck:
			err = fmt.Errorf("%s is stale; run go generate", path)
		case wanted == nil:
			err = os.Remove(path)
		default:
			err = os.WriteFile(path, wanted, 0o644)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
