package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/systems"
)

type verifyCommand struct {
	startFlags
	Steps   command.Count `placeholder:"K" default:"60" help:"Steps to compare (default: 60)."`
	Against string        `placeholder:"BINARY" help:"Also compare with another build of this program."`
	Digests bool          `hidden:"" help:"Print one run's hashes as JSON, for --against."`
}

// A variant is one way to run a scenario, which must not change its results.
type variant struct {
	workers int
	kernel  kernel.Set
	fps     float64
}

func (v variant) String() string {
	return fmt.Sprintf("--workers %d --kernel %v --fps %v", v.workers, v.kernel, v.fps)
}

func (c *verifyCommand) Run(s *session) error {
	first := variant{1, kernel.Active(), 60}
	defer func() { _ = kernel.Use(first.kernel) }() // it was in use before
	var theirs trail
	var err error
	if c.Against != "" {
		if theirs, err = c.ask(s); err != nil {
			return err
		}
	}
	want, err := c.trace(s, first)
	if err != nil {
		return err
	}
	if c.Digests {
		return json.NewEncoder(s.stdout).Encode(want)
	}
	variants := []variant{{2, first.kernel, 60}, {3, first.kernel, 144}, {16, first.kernel, 30}}
	for _, set := range kernel.Available() {
		if set != first.kernel {
			variants = append(variants, variant{2, set, 60})
		}
	}
	fmt.Fprintf(s.stdout, "%-44s %016x\n", first, want.Digests[len(want.Digests)-1].Hash)
	for _, v := range variants {
		got, err := c.trace(s, v)
		if err != nil {
			return err
		}
		if err := s.compare(v.String(), got, want); err != nil {
			return err
		}
	}
	if err := c.checkUntraced(s, want); err != nil {
		return err
	}
	if err := c.checkSnapshots(s, first, want); err != nil {
		return err
	}
	if c.Against != "" {
		if err := s.compare(c.Against, theirs, want); err != nil {
			return err
		}
	}
	return s.print(fmt.Sprintf("%s gave the same bits in every run of %d steps.\n", c.Target, c.Steps))
}

// checkUntraced compares the ends of steps alone, since a schedule that is traced does not fuse systems.
func (c *verifyCommand) checkUntraced(s *session, want trail) error {
	var t tracer
	stage, err := c.start(s, skein.Config{Workers: 2, Log: s.newLog()}, nil, t.attach)
	if err != nil {
		return err
	}
	stage.Schedule().Trace(nil)
	if err := cmp.Or(t.endStep(), t.follow(s, int(c.Steps), stage.Step), stage.Stop()); err != nil {
		return err
	}
	withinStep := func(d systems.Digest) bool { return d.System != endOfStep }
	got := trail{Digests: slices.DeleteFunc(t.done, withinStep)}
	want.Digests = slices.DeleteFunc(slices.Clone(want.Digests), withinStep)
	return s.compare("fusing systems, with no frames", got, want)
}

func (s *session) compare(name string, got, want trail) error {
	i := 0
	for i < min(len(got.Digests), len(want.Digests)) && got.Digests[i] == want.Digests[i] {
		i++
	}
	if i == len(got.Digests) && i == len(want.Digests) {
		return s.print(fmt.Sprintf("%-44s same\n", name))
	}
	d := want.Digests[min(i, len(want.Digests)-1)]
	return unmetError(fmt.Sprintf("%s first differs in step %d, after the system %q, in the component %q", name, d.Step, d.System, d.Component))
}

// A trail is the hashes of one run, in order. Builds pass it to each other as JSON.
type trail struct {
	Format     int              `json:"format"`
	Simulation int              `json:"simulation"`
	Digests    []systems.Digest `json:"digests"`
}

// ask runs the other build.
func (c *verifyCommand) ask(s *session) (theirs trail, err error) {
	args := append([]string{"verify", "--digests", fmt.Sprint("--steps=", c.Steps)}, c.args()...)
	out, err := s.execute(c.Against, args...)
	switch {
	case err != nil:
		return theirs, err
	case json.Unmarshal(out, &theirs) != nil || theirs.Format != 1:
		return theirs, command.Bad("%s did not answer with hashes; name a program made with package cli", c.Against)
	case theirs.Simulation != skein.SimulationVersion:
		return theirs, command.Bad("%s has simulation version %d, and this build has %d, so their hashes are not comparable", c.Against, theirs.Simulation, skein.SimulationVersion)
	}
	return theirs, nil
}

// execute runs another program, and returns its standard output.
func (s *session) execute(binary string, args ...string) ([]byte, error) {
	path := binary
	if file, err := open(binary); err == nil && file.Close() == nil && !strings.ContainsAny(binary, `/\`) {
		path = "./" + binary
	}
	out, err := exec.CommandContext(s.ctx, path, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && s.ctx.Err() == nil {
		failure := fmt.Errorf("%s failed with %w: %s", binary, exit, bytes.TrimSpace(exit.Stderr))
		if exit.ExitCode() == 2 {
			return nil, command.AsBad(failure)
		}
		return nil, failure
	}
	if err != nil {
		return nil, cmp.Or(s.ctx.Err(), command.Bad("cannot run %s: %w", binary, err))
	}
	return out, nil
}

func (c *verifyCommand) trace(s *session, v variant) (trail, error) {
	if err := kernel.Use(v.kernel); err != nil {
		return trail{}, err
	}
	var t tracer
	stage, err := c.start(s, skein.Config{Workers: v.workers, Log: s.newLog()}, nil, t.attach)
	if err != nil {
		return trail{}, err
	}
	if err = t.endStep(); err == nil && c.Steps > 0 {
		err = stage.Run(s.ctx, skein.Loop{Steps: int(c.Steps), FPS: v.fps, AfterStep: t.endStep})
	}
	return trail{1, skein.SimulationVersion, slices.Clip(t.done)}, cmp.Or(err, stage.Stop())
}
