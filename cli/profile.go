package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/profiler/report"
)

type profileCommand struct {
	Show    showCommand    `cmd:"" help:"Print the report of a capture, or turn it into other files."`
	Compare compareCommand `cmd:"" help:"Say how each system's time per step has changed."`
}

type showCommand struct {
	Capture string `arg:"" help:"A file from run --capture."`
	reportFlags
}

func (c *showCommand) Run(s *session) error {
	r, err := readCapture(c.Capture)
	if err != nil {
		return err
	}
	files := c.outputs(func() *report.Report { return r })
	if err := files.check(output{flag: "the capture", name: c.Capture}); err != nil {
		return err
	}
	return errors.Join(files.write(), c.show(s, r))
}

func readCapture(name string) (*report.Report, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := report.ReadCapture(file)
	if err != nil {
		return nil, command.Bad("%s: %w", name, err)
	}
	return r, nil
}

type compareCommand struct {
	Old           string   `arg:"" help:"A capture, a folder of captures, or a program to run."`
	New           string   `arg:"" help:"The same for the new side."`
	Arguments     []string `arg:"" optional:"" help:"After --, what to pass to each program's run (default: the first scenario, --steps 200)."`
	MaxRegression *share   `placeholder:"P%" help:"Exit 3 if the step, or a system with 5% of it, is surely slower by more than this."`
	Strict        bool     `help:"Also exit 3 if the comparison with --max-regression is inconclusive."`
	Runs          int      `placeholder:"N" default:"12" help:"How often to run each program, in turns (default: 12)."`
	JSON          bool     `help:"Print one line of JSON."`
}

type share float64

func (p *share) UnmarshalText(text []byte) error {
	digits, marked := strings.CutSuffix(strings.TrimSpace(string(text)), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if usable := percent >= 0 && percent <= 1e6; err != nil || !usable || !marked && percent != 0 {
		return fmt.Errorf("%q is not a percentage; write it like 5%%", text)
	}
	*p = share(percent / 100)
	return nil
}

func (c *compareCommand) Run(s *session) error {
	if c.Runs < 2 {
		return command.Bad("--runs is %d, and an interval takes at least 2", c.Runs)
	}
	names, sides := [2]string{c.Old, c.New}, [2][]*report.Report{}
	var programs []int
	for i, name := range names {
		var err error
		if isProgram(name) {
			programs = append(programs, i)
		} else if sides[i], err = readCaptures(name); err != nil {
			return err
		}
	}
	if len(programs) == 0 && len(c.Arguments) > 0 {
		return command.Bad("each side is one name; put several captures in a folder")
	}
	if err := c.runInTurns(s, names, programs, &sides); err != nil {
		return err
	}
	comparison := report.Compare(sides[0], sides[1], report.CompareConfig{Paired: len(programs) == 2, Limit: (*float64)(c.MaxRegression)})
	for _, warning := range comparison.Warnings {
		fmt.Fprintf(s.stderr, "%s: warning: %s\n", s.Name, warning)
	}
	write := comparison.WriteText
	if c.JSON {
		write = comparison.WriteJSON
	}
	unmet := comparison.Verdict == report.Regression || c.Strict && c.MaxRegression != nil && comparison.Verdict == report.Inconclusive
	if err := write(s.stdout); err != nil || !unmet {
		return err
	}
	return unmetError(comparison.Summary)
}

// isProgram goes by a file's first bytes, since some file systems mark everything executable.
func isProgram(name string) bool {
	file, err := open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 4)
	n, _ := file.Read(head) // an unreadable file is no program
	return slices.ContainsFunc([]string{"\x7fELF", "MZ", "#!", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, func(magic string) bool {
		return strings.HasPrefix(string(head[:n]), magic)
	})
}

func readCaptures(name string) (all []*report.Report, err error) {
	names := []string{name}
	if entries, err := os.ReadDir(name); err == nil {
		names = nil
		for _, entry := range entries {
			if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				names = append(names, filepath.Join(name, entry.Name()))
			}
		}
	}
	if names == nil {
		return nil, command.Bad("the folder %s has no captures", name)
	}
	for _, name := range names {
		r, err := readCapture(name)
		if err == nil && r.Frames == 0 {
			err = command.Bad("%s has no frames to compare", name)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return all, nil
}

func (c *compareCommand) runInTurns(s *session, names [2]string, programs []int, sides *[2][]*report.Report) error {
	if len(programs) == 0 {
		return nil
	}
	folder, err := os.MkdirTemp("", "captures")
	if err != nil {
		return fmt.Errorf("making room for captures: %w", err)
	}
	defer os.RemoveAll(folder)
	arguments, capture := c.Arguments, filepath.Join(folder, "capture")
	if len(arguments) == 0 && len(s.Scenarios) > 0 {
		arguments = []string{s.Scenarios[0].Name(), "--steps", "200"}
	}
	progress := command.NewProgress(s.stderr, "compare", c.Runs)
	defer progress.Clear()
	for round := range c.Runs {
		progress.Set(round)
		for _, side := range programs {
			_, err := s.execute(names[side], slices.Concat([]string{"run"}, arguments, []string{"--lockstep", "--capture", capture})...)
			reports, unread := readCaptures(capture)
			if err := cmp.Or(err, unread); err != nil {
				return err
			}
			sides[side] = append(sides[side], reports...)
			_ = os.Remove(capture) // so that it cannot pass for the next one
		}
		slices.Reverse(programs) // neither always follows the other
	}
	return nil
}
