package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/platform/terminal"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/systems"
)

// Program is a command-line tool.
type Program struct {
	Name      string // the default is that of the executable
	Scenarios []*skein.Scenario
	Modules   []systems.AnyModule // that scene files can list, in the order in which they are installed
	Commands  []Command           // beside the standard ones
	Default   []string            // the arguments to take if there are none, as when a game is double-clicked
}

// Command is a command of one's own, which parses its own arguments. Its error gives the
// exit status 2 if it is a [*skein.InputError], and 3 if it wraps [ErrUnmet].
type Command struct {
	Name, Help string
	Run        func(ctx context.Context, args []string, stdout, stderr io.Writer) error
}

// ErrUnmet says that a budget or a comparison that the user set was not met.
var ErrUnmet = errors.New("not met")

type unmetError string

func (e unmetError) Error() string { return string(e) }
func (unmetError) Unwrap() error   { return ErrUnmet }

// Main is [Program.Main] for a program of scenarios alone.
func Main(scenarios ...*skein.Scenario) { Program{Scenarios: scenarios}.Main() }

// Main runs the command in [os.Args], and exits.
func (p Program) Main() {
	ctx, stop := terminal.Interruptible()
	executable, _ := os.Executable() // without it, a sweep's runs share this process
	s := &session{Program: p, ctx: ctx, args: os.Args[1:], stdout: os.Stdout, stderr: os.Stderr, executable: executable}
	status := s.run()
	stop()
	os.Exit(status)
}

// Run runs one command and returns its exit status. The end of ctx interrupts it.
// The runs of a sweep share the process, where [Program.Main] gives each its own.
func (p Program) Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return (&session{Program: p, ctx: ctx, args: args, stdout: stdout, stderr: stderr}).run()
}

// The exit statuses but 0.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitUnmet       = 3
	exitInterrupted = 130
)

func (s *session) run() (status int) {
	if s.Name == "" {
		s.Name = strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	}
	if len(s.args) == 0 {
		s.args = s.Default
	}
	err := s.dispatch(s.args)
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		fmt.Fprintf(s.stderr, "%s: interrupted\n", s.Name)
		return exitInterrupted
	}
	fmt.Fprintf(s.stderr, "%s: %v\n", s.Name, err)
	if failure, ok := errors.AsType[*systems.Error](err); ok && failure.Stack != nil {
		fmt.Fprintf(s.stderr, "\n%s", failure.Stack)
	}
	if _, ok := errors.AsType[*skein.InputError](err); ok {
		return exitBadInput
	}
	if errors.Is(err, ErrUnmet) {
		return exitUnmet
	}
	return exitFailed
}

// A session is one call of Program.Run.
type session struct {
	Program
	ctx            context.Context
	args           []string
	stdout, stderr io.Writer
	executable     string // that would do the same with the same arguments, or ""
}

type grammar struct {
	Run      runCommand      `cmd:"" help:"Run a scenario with no window, and print the frame report."`
	View     viewCommand     `cmd:"" help:"Run a scenario in a window, with a live profile (build tag gl)."`
	Sweep    sweepCommand    `cmd:"" help:"Run every combination of some settings and seeds, here or on a cluster, and sum them up."`
	Edit     editCommand     `cmd:"" help:"Open a scene in the editor (build tags gl,editor)."`
	List     listCommand     `cmd:"" help:"List the scenarios and their --set keys."`
	Schedule scheduleCommand `cmd:"" help:"Show what runs when, and which conflict forces each wait."`
	Stress   stressCommand   `cmd:"" help:"Find the most entities that hold a frame budget."`
	Profile  profileCommand  `cmd:"" help:"Show or compare saved profiles."`
	Asset    assetCommand    `cmd:"" help:"Inspect a model, or give assets their UUIDs."`
	Scene    sceneCommand    `cmd:"" help:"Import or inspect a scene file."`
	Pack     packCommand     `cmd:"" help:"Build a game, and ship it with one archive of its assets."`
	Verify   verifyCommand   `cmd:"" help:"Check that a scenario gives the same bits on any workers and kernel."`
	Version  versionCommand  `cmd:"" help:"Print the version, and the kernel in use."`
}

func (s *session) dispatch(args []string) error {
	var options []kong.Option
	for _, c := range s.Commands {
		if len(args) > 0 && args[0] == c.Name {
			return c.Run(s.ctx, args[1:], s.stdout, s.stderr)
		}
		options = append(options, kong.DynamicCommand(c.Name, c.Help, "", &struct{}{}))
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	about := "Runs, profiles and checks deterministic simulations."
	if len(s.Scenarios) > 0 {
		about += fmt.Sprintf(" Try: %s run %s", s.Name, s.Scenarios[0].Name())
	}
	parsed, err := command.Parse(s.Name, about, new(grammar), args, s.stdout, options...)
	if parsed == nil {
		return err
	}
	return parsed.Run(s)
}

// builtIn returns the program's scenario with a name, or nil.
func (p Program) builtIn(name string) *skein.Scenario {
	for _, scenario := range p.Scenarios {
		if scenario.Name() == name {
			return scenario
		}
	}
	return nil
}

func (s *session) scenario(name string) (*skein.Scenario, error) {
	if scenario := s.builtIn(name); scenario != nil {
		return scenario, nil
	}
	var names []string
	for _, scenario := range s.Scenarios {
		names = append(names, scenario.Name())
	}
	if filepath.Ext(name) != "" || strings.ContainsAny(name, `/\`) {
		return skein.FromFile(name, s.Modules...)
	}
	return nil, command.Bad("there is no scenario %q; choose from %s, or name a scene file", name, strings.Join(names, ", "))
}

func (s *session) print(text string) error {
	if _, err := io.WriteString(s.stdout, text); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}
