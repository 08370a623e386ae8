// Package command is what the command lines of packages cli and bench share.
package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/platform/terminal"
	"github.com/skein/skein/jobs"
)

// Bad returns an error that counts as bad input.
func Bad(format string, args ...any) error {
	return &skein.InputError{Err: fmt.Errorf(format, args...)}
}

// AsBad makes err, unless it is nil, count as bad input.
func AsBad(err error) error {
	if err == nil {
		return nil
	}
	return &skein.InputError{Err: err}
}

// Parse fills grammar from args. If they ask for help, it prints that and returns nil twice.
func Parse[G any](
	name, description string, grammar *G, args []string, stdout io.Writer, options ...kong.Option,
) (*kong.Context, error) {
	helped := false
	options = append(options,
		kong.Name(name),
		kong.Description(description),
		kong.Writers(stdout, stdout),
		kong.Exit(func(int) { helped = true }),
		kong.WithHyphenPrefixedParameters(true),
		kong.TypeMapper(reflect.TypeFor[int](), kong.MapperFunc(decodeWhole)),
		kong.TypeMapper(reflect.TypeFor[uint64](), kong.MapperFunc(decodeWhole)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
	)
	parser := kong.Must(grammar, options...)
	parsed, err := parser.Parse(args)
	if helped {
		return nil, nil
	}
	if err == nil {
		name = cmp.Or(parsed.Selected(), parser.Model.Node).FullPath()
		err = checkValues(parsed, args)
	}
	if parseErr, ok := errors.AsType[*kong.ParseError](err); ok && parseErr.Context.Selected() != nil {
		name = parseErr.Context.Selected().FullPath()
	}
	if err != nil {
		return nil, Bad("%s; see %s --help", strings.TrimRight(err.Error(), "?"), name)
	}
	return parsed, nil
}

// checkValues refuses a flag that has taken the next flag for its value. One hyphen may begin a negative number.
func checkValues(parsed *kong.Context, args []string) error {
	for i := 1; i < len(args) && args[i-1] != "--"; i++ {
		takesNext := func(f *kong.Flag) bool {
			return !f.IsBool() && (args[i-1] == "--"+f.Name || f.Short != 0 && args[i-1] == "-"+string(f.Short))
		}
		if strings.HasPrefix(args[i], "--") && slices.ContainsFunc(parsed.Flags(), takesNext) {
			return fmt.Errorf("%s has no value, as %s is another flag", args[i-1], args[i])
		}
	}
	return nil
}

// decodeWhole takes 010 as ten, where kong would take it as octal, and takes 1e3 too.
func decodeWhole(ctx *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("number", &text); err != nil {
		return err
	}
	x, ok := new(big.Rat).SetString(text)
	switch {
	case !ok || !x.IsInt() || strings.Contains(text, "/"):
		return fmt.Errorf("%q is not a whole number", text)
	case target.CanInt() && x.Num().IsInt64():
		target.SetInt(x.Num().Int64())
	case target.CanUint() && x.Num().IsUint64():
		target.SetUint(x.Num().Uint64())
	default:
		return fmt.Errorf("%s is out of range", text)
	}
	return nil
}

// Cores returns how many the process should use. Slurm may give a job fewer than it can see.
func Cores() int {
	cores := min(runtime.GOMAXPROCS(0), jobs.MaxWorkers)
	allowed, err := strconv.Atoi(cmp.Or(os.Getenv("SLURM_CPUS_PER_TASK"), os.Getenv("SLURM_CPUS_ON_NODE")))
	if err == nil && allowed > 0 {
		return min(cores, allowed)
	}
	return cores
}

// Count is a whole number, 0 or more, that may be written 1000000, 1_000_000, 1,000,000 or 1e6.
type Count int

// UnmarshalText parses a count.
func (c *Count) UnmarshalText(text []byte) error {
	groups := strings.Split(strings.ReplaceAll(string(text), "_", ","), ",")
	x, err := strconv.ParseFloat(strings.Join(groups, ""), 64)
	whole := err == nil && x >= 0 && x == math.Trunc(x)
	for _, group := range groups[1:] {
		whole = whole && len(group) == 3
	}
	if !whole {
		return fmt.Errorf("%q is not a count; give a whole number, 0 or more", text)
	}
	if x > 1<<53 {
		return fmt.Errorf("%s is far too many", text)
	}
	*c = Count(x)
	return nil
}

// UseKernel applies a --kernel flag. Left at "auto", the environment may choose.
func UseKernel(name string) error {
	if name == "auto" {
		return AsBad(kernel.EnvError())
	}
	set, err := kernel.Parse(name)
	if err != nil {
		return Bad("--kernel: %w", err)
	}
	if err := kernel.Use(set); err != nil {
		return Bad("--kernel: %w", err)
	}
	return nil
}

// Progress is a bar on a terminal. A nil *Progress shows nothing.
type Progress struct {
	bar   *progressbar.ProgressBar
	drawn time.Time // when it was last drawn
}

// NewProgress returns a bar that counts up to total, or nil if w is not a terminal.
func NewProgress(w io.Writer, what string, total int) *Progress {
	if !terminal.Is(w) || total == 0 {
		return nil
	}
	return &Progress{bar: progressbar.NewOptions(total,
		progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(what), progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(), progressbar.OptionSetWidth(30))}
}

// Due reports whether it is time to draw the bar again. It allocates nothing.
func (p *Progress) Due() bool { return p != nil && time.Since(p.drawn) > 100*time.Millisecond }

// Set draws the bar.
func (p *Progress) Set(done int) {
	if p != nil {
		p.drawn = time.Now()
		_ = p.bar.Set(done) // a bar that cannot be drawn is no reason to stop
	}
}

// Clear wipes the bar off the screen.
func (p *Progress) Clear() {
	if p != nil {
		_ = p.bar.Clear()
	}
}
