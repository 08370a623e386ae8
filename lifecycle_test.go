package skein_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("runtime.handleEvent")) // WebAssembly's own
}

// diary is a log that keeps a few words of each record.
type diary struct{ lines []string }

func (*diary) Enabled(context.Context, slog.Level) bool { return true }
func (d *diary) WithAttrs([]slog.Attr) slog.Handler     { return d }
func (d *diary) WithGroup(string) slog.Handler          { return d }

func (d *diary) Handle(_ context.Context, r slog.Record) error {
	line := strings.NewReplacer("starting", "+", "stopping", "-").Replace(r.Message)
	line, _, _ = strings.Cut(line, "\n") // without any stack
	r.Attrs(func(a slog.Attr) bool {
		line += a.Value.String()
		return true
	})
	d.lines = append(d.lines, line)
	return nil
}

func TestFailedStartRollsBackOnlyWhatCameUp(t *testing.T) {
	var log diary
	app := skein.New(skein.Config{Log: &log, Workers: 3})
	errFirst := errors.New("no device")
	app.Add(skein.Subsystem{Name: "b", Needs: []string{"a"}, Stop: func(*skein.App) error { return errors.New("stuck") }})
	app.Add(skein.Subsystem{Name: "a"})
	app.Add(skein.Subsystem{Name: "c", Stop: func(*skein.App) error { panic("worse") }})
	app.Add(skein.Subsystem{Name: "d"})
	app.Add(skein.Subsystem{Name: "seventh", Start: func(*skein.App) error { return errFirst }})
	app.Add(skein.Subsystem{Name: "eighth"})

	err := app.Start()
	simtest.Equal(t, "error", fmt.Sprint(err, errors.Is(err, errFirst)), "starting seventh: no device true")
	simtest.Equal(t, "log", strings.Join(log.lines, ","), "+log,+jobs,+a,+b,+c,+d,+seventh,-d,-c,- c: panic: worse,-b,- b: stuck,-a,-jobs,-log")
	simtest.Equal(t, "afterwards", []error{app.Step(), app.Stop()}, []error{skein.ErrStopped, nil})
}

func faultyDriver(*skein.App) error { panic("no such port") }

func TestSubsystemsPanicKeepsItsStack(t *testing.T) {
	app := skein.New(skein.Config{})
	app.Add(skein.Subsystem{Name: "driver", Start: faultyDriver})
	err := app.Start()
	simtest.Fails(t, err, "starting driver: panic: no such port")
	simtest.Fails(t, err, "faultyDriver")
}

func TestPanicWhileCommandsAreAppliedStopsInOrder(t *testing.T) {
	app, stopped := skein.New(skein.Config{}), false
	app.Add(skein.Subsystem{Name: "file", Stop: func(*skein.App) error {
		stopped = true
		return nil
	}})
	w := app.World()
	var tags []soa.Value
	for i := range 17 {
		tags = append(tags, soa.Tag(w, fmt.Sprint("tag ", i)).Zero())
	}
	access := w.NewAccess()
	commands := access.Commands()
	app.Schedule().Run("diversify", access, func(systems.Context) error {
		for bits := range 1 << 16 { // one archetype too many
			var values []soa.Value
			for i, tag := range tags {
				if bits>>i&1 != 0 {
					values = append(values, tag)
				}
			}
			commands.At(0).Spawn(values...)
		}
		return nil
	})
	simtest.Must(t, app.Start())
	simtest.Fails(t, app.Step(), `system "diversify" panicked in step 0: soa: a world holds at most 65535 archetypes`)
	simtest.Equal(t, "whether it stopped", stopped, true)
}

func TestBadNeedsAreNamed(t *testing.T) {
	for need, want := range map[string]string{"ghost": `"b" needs "ghost", which was never added`, "a": "a needs b needs a"} {
		app := skein.New(skein.Config{})
		app.Add(skein.Subsystem{Name: "a", Needs: []string{"b"}})
		app.Add(skein.Subsystem{Name: "b", Needs: []string{need}})
		simtest.Fails(t, app.Start(), want)
	}
}

func TestPanicInASystemShutsDownInOrder(t *testing.T) {
	var log diary
	app := skein.New(skein.Config{Log: &log})
	app.Add(skein.Subsystem{Name: "window"})
	app.Schedule().Run("goodbye", nil, func(systems.Context) error {
		app.Log().Info("goodbye")
		return nil
	}).In(systems.Stop)
	app.Schedule().Run("fragile", nil, func(ctx systems.Context) error {
		_ = 1 / (3 - ctx.Step())
		return nil
	})
	simtest.Must(t, app.Start())
	simtest.Fails(t, app.Frame(time.Second), `system "fragile" panicked in step 3: runtime error: integer divide by zero`)
	simtest.Equal(t, "log", strings.Join(log.lines[4:], ","), "-schedule,goodbye,-window,-jobs,-log")
}
