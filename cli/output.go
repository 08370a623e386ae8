package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/command"
)

// An output is a file that a flag may ask for.
type output struct {
	flag, name string
	write      func(w io.Writer) error // nil if it is streamed during the run
}

type outputs []output

// check finds out, before a long run, whether every file can be written. None may be
// another's, or replace the input that another flag names.
func (all outputs) check(inputs ...output) error {
	taken := map[string]string{}
	for _, in := range inputs {
		if in.name != "" {
			taken[safefile.Resolve(in.name)] = in.flag
		}
	}
	for _, o := range all {
		if o.name == "" {
			continue
		}
		if err := safefile.Check(o.name); err != nil {
			return command.Bad("%s: %w", o.flag, err)
		}
		if info, err := os.Stat(o.name); err == nil && !info.Mode().IsRegular() {
			continue
		}
		path := safefile.Resolve(o.name)
		other, shared := taken[path]
		if !shared {
			other, shared = taken[path+safefile.PartialSuffix]
		}
		if shared && !slices.Contains(successors[other], o.flag) {
			return command.Bad("%s and %s both name %s; give each a file of its own", other, o.flag, o.name)
		}
		taken[path] = o.flag
	}
	return nil
}

// successors maps an input to the outputs that may go on from it in the same file.
var successors = map[string][]string{"--load": {"--dump"}, "--resume": {"--snapshot", "--checkpoint"}}

// spare refuses an output that would replace the scene or one of its assets.
func (all outputs) spare(sources []string) error {
	for _, o := range all {
		target, err := os.Stat(o.name)
		if err != nil {
			continue
		}
		for _, source := range sources {
			if info, err := os.Stat(source); err == nil && os.SameFile(info, target) {
				return command.Bad("%s would replace %s, which the run is made from; name another file", o.flag, o.name)
			}
		}
	}
	return nil
}

// write writes every file, even if one fails.
func (all outputs) write() (err error) {
	for _, o := range all {
		if o.name != "" && o.write != nil {
			err = errors.Join(err, writeFile(o.name, o.write))
		}
	}
	return err
}

// writeFile is [safefile.Write], but a process that is killed leaves no hidden file.
func writeFile(name string, write func(w io.Writer) error) error {
	file, err := safefile.Begin(name)
	if errors.Is(err, safefile.ErrBusy) {
		return safefile.Write(name, write)
	}
	if err != nil {
		return err
	}
	defer file.Abort()
	return file.Commit(write(file))
}

// salvage is write for a run that has failed, and so replaces no file.
func (all outputs) salvage(log *session) (failures error) {
	for _, o := range all {
		if o.name == "" {
			continue
		}
		file, err := safefile.Begin(o.name)
		if err == nil {
			if err = o.write(file); err == nil {
				err = log.salvage(o.name, file)
			}
			file.Abort()
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// salvage ends a file of a run that has failed, and says so if that could not have its name.
func (s *session) salvage(name string, file *safefile.File) error {
	partial, err := file.Salvage()
	if partial && err == nil {
		fmt.Fprintf(s.stderr, "%s: %s is left as it was, and what the failed run had for it is in %s\n",
			s.Name, name, name+safefile.PartialSuffix)
	}
	return err
}
