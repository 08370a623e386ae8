package skein

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/skein/skein/jobs"
)

// Subsystem is something that an [App] starts and stops, such as a window or a connection.
type Subsystem struct {
	Name        string               // unique in the App
	Needs       []string             // subsystems that start before it and stop after it
	Start, Stop func(app *App) error // either may be nil
}

// lifeState is how far an App has got. One that has stopped cannot start again.
type lifeState uint8

const (
	unstarted lifeState = iota
	running
	stopped
)

// ErrStopped is what running a frame or a step returns once the App has stopped.
var ErrStopped = errors.New("the app has stopped")

// subsystems declares all that an App starts. Added subsystems can use the log and the
// pool, and are up by the time that any system runs.
func (a *App) subsystems() []Subsystem {
	first := []Subsystem{
		{Name: "log"},
		{Name: "jobs", Needs: []string{"log"}, Start: (*App).startPool, Stop: (*App).stopPool},
	}
	last := []Subsystem{
		{Name: "schedule", Needs: []string{"jobs"}, Start: (*App).startSchedule, Stop: (*App).stopSchedule},
	}
	return slices.Concat(first, a.added, last)
}

func (a *App) startPool() error {
	a.pool = jobs.NewPool(jobs.Config{Workers: a.config.Workers})
	return nil
}

func (a *App) stopPool() error {
	a.pool.Close()
	a.pool = nil
	return nil
}

func (a *App) startSchedule() (err error) {
	a.pool.Do(func(w *jobs.Worker) { err = a.schedule.Start(w) })
	return err
}

func (a *App) stopSchedule() (err error) {
	a.pool.Do(func(w *jobs.Worker) { err = a.schedule.Stop(w) })
	return err
}

// Add adds a subsystem. Unless their needs say otherwise, subsystems start in the order
// of these calls, after "log" and "jobs" and before "schedule".
func (a *App) Add(s Subsystem) {
	if a.state != unstarted {
		panic(fmt.Sprintf("skein: the subsystem %q was added after Start; add it before", s.Name))
	}
	if s.Name == "" || indexOf(a.subsystems(), s.Name) >= 0 {
		panic(fmt.Sprintf("skein: the subsystem name %q is empty or taken; choose another", s.Name))
	}
	a.added = append(a.added, s)
}

// Start starts the subsystems, the last of which runs the start phase. If one fails, those
// that came up stop in reverse, and its error is the one returned.
func (a *App) Start() error {
	if a.state != unstarted {
		panic("skein: Start was called twice; make a new App")
	}
	a.state = running
	order, err := startOrder(a.subsystems())
	if err != nil {
		return a.stop(err)
	}
	for _, s := range order {
		if err := a.callHook("starting", s.Name, s.Start); err != nil {
			return a.stop(err)
		}
		a.started = append(a.started, s)
	}
	return nil
}

// atStop has a running App stop something, before all that has started so far.
func (a *App) atStop(name string, stop func() error) {
	a.started = append(a.started, Subsystem{Name: name, Stop: func(*App) error { return stop() }})
}

// Stop runs the stop phase and stops the subsystems in reverse. It goes on past failures,
// logs all but the first, and returns that. Stopping twice does nothing.
func (a *App) Stop() error { return a.stop(nil) }

// stop is Stop because of an error, which may be nil, and otherwise counts as the first failure.
func (a *App) stop(first error) error {
	started := a.started
	a.started = nil // a hook may call Stop
	a.state = stopped
	if a.live != nil && first != nil {
		a.live.NoteFailure(first)
	}
	for _, s := range slices.Backward(started) {
		err := a.callHook("stopping", s.Name, s.Stop)
		if first == nil {
			first = err
		} else if err != nil {
			a.log.Error(err.Error())
		}
	}
	return first
}

// callHook calls a subsystem's Start or Stop, which may be nil, and turns a panic into an error that
// ends with the stack.
func (a *App) callHook(doing, name string, hook func(*App) error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%s %s: panic: %v\n\n%s", doing, name, value, debug.Stack())
		}
	}()
	a.log.Debug(doing, "subsystem", name)
	if hook == nil {
		return nil
	}
	if err := hook(a); err != nil {
		return fmt.Errorf("%s %s: %w", doing, name, err)
	}
	return nil
}

// startOrder sorts subsystems topologically: each comes after those that it needs, and otherwise in the order given.
func startOrder(all []Subsystem) ([]Subsystem, error) {
	var order []Subsystem

	// This is a depth-first search, in which path is the chain of needs that has led to name.
	var visit func(name string, path []string) error
	visit = func(name string, path []string) error {
		if indexOf(order, name) >= 0 {
			return nil
		}
		i := indexOf(all, name)
		if i < 0 {
			return fmt.Errorf("the subsystem %q needs %q, which was never added", path[len(path)-1], name)
		}
		if cycle := slices.Index(path, name); cycle >= 0 {
			return fmt.Errorf("subsystems need each other: %s needs %s", strings.Join(path[cycle:], " needs "), name)
		}
		for _, need := range all[i].Needs {
			if err := visit(need, append(path, name)); err != nil {
				return err
			}
		}
		order = append(order, all[i])
		return nil
	}

	for _, s := range all {
		if err := visit(s.Name, nil); err != nil {
			return nil, err
		}
	}
	return order, nil
}

func indexOf(subsystems []Subsystem, name string) int {
	return slices.IndexFunc(subsystems, func(s Subsystem) bool { return s.Name == name })
}
