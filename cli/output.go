package cli

import (
	"errors"
	"io"
	"os"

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
		if other, ok := taken[path]; ok && successors[other] != o.flag {
			return command.Bad("%s and %s both name %s; give each a file of its own", other, o.flag, o.name)
		}
		taken[path] = o.flag
	}
	return nil
}

// successors maps an input to the output that may go on from it in the same file.
var successors = map[string]string{"--load": "--dump", "--resume": "--snapshot"}

// write writes every file, even if one fails.
func (all outputs) write() (err error) {
	for _, o := range all {
		if o.name != "" && o.write != nil {
			err = errors.Join(err, safefile.Write(o.name, o.write))
		}
	}
	return err
}
