// Package simtest is what the tests of systems share.
package simtest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// Sim is a schedule with a world and a pool.
type Sim struct {
	*systems.Schedule
	Pool *jobs.Pool
	t    testing.TB
}

// New returns an empty simulation, whose pool closes with the test.
func New(t testing.TB, workers int) *Sim {
	pool := jobs.NewPool(jobs.Config{Workers: workers})
	t.Cleanup(pool.Close)
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{Seed: 1})
	return &Sim{Schedule: schedule, Pool: pool, t: t}
}

// Try runs one step.
func (s *Sim) Try() (err error) {
	s.Pool.Do(func(w *jobs.Worker) { err = s.Step(w) })
	return err
}

// Advance runs n steps, which must succeed.
func (s *Sim) Advance(n int) {
	s.t.Helper()
	for range n {
		Must(s.t, s.Try())
	}
}

// Tick samples input, runs n steps, and then runs the frame phase.
func (s *Sim) Tick(n int, alpha float32) {
	s.t.Helper()
	s.Sample()
	s.Advance(n)
	s.Pool.Do(func(w *jobs.Worker) { Must(s.t, s.Frame(w, 1.0/60, alpha)) })
}

// Size returns full, or else short under -short, which is for builds that are emulated or instrumented.
func Size[T any](full, short T) T {
	if testing.Short() {
		return short
	}
	return full
}

// Thorough reports whether SKEIN_THOROUGH is set, as it is in CI. The longest tests then run all their cases, where
// a plain "go test" runs a sample.
func Thorough() bool { return os.Getenv("SKEIN_THOROUGH") != "" && !testing.Short() }

// Effort returns thorough if the run is [Thorough], and otherwise usual.
func Effort[T any](thorough, usual T) T {
	if Thorough() {
		return thorough
	}
	return usual
}

// Allocations returns how many allocations the second call of a function makes in all; the first warms up.
//
// The count is of the whole process, where the runtime's own goroutines allocate now and then, as for a timer. So
// a count above 0 is taken again, with a new function from setUp. What that function allocates shows every time.
func Allocations(setUp func() (run func())) (count int) {
	for range 3 {
		count = int(testing.AllocsPerRun(1, setUp()))
		if count == 0 {
			break
		}
	}
	return count
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal ends the test unless got and want print alike.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%s = %v; want %v", what, got, want)
	}
}

// Fails checks that err has want in its message.
func Fails(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v; want %q", err, want)
	}
}

// Panics checks that fn panics with want in its message.
func Panics(t testing.TB, want string, fn func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
			t.Errorf("panicked with %q; want %q", got, want)
		}
	}()
	fn()
}

// Get returns a value that e must have.
func Get[T, V any](t testing.TB, c soa.Component[T, V], e soa.Entity) T {
	t.Helper()
	value, ok := c.Get(e)
	if !ok {
		t.Fatalf("%v has no %s", e, c.Name())
	}
	return value
}

// Until calls step until done is true, and gives up after far more calls than that should take.
func Until(t testing.TB, what string, step func(), done func() bool) {
	t.Helper()
	for range 2000 {
		step()
		if done() {
			return
		}
	}
	t.Fatalf("still waiting for %s", what)
}
