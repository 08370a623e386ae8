package skein

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skein/skein/jobs"
)

// Subsystem is something that an [App] starts and stops, such as a window or a connection.
type Subsystem struct {
	Name        string
	Needs       []string             // subsystems that start before it and stop after it
	Start, Stop func(app *App) error // either may be nil
}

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
	return slices.Concat([]Subsystem{
		{Name: "log"},
		{Name: "jobs", Needs: []string{"log"}, Start: (*App).startPool, Stop: (*App).stopPool},
	}, a.added, []Subsystem{
		{Name: "schedule", Needs: []string{"jobs"}, Start: (*App).startSchedule, Stop: (*App).stopSchedule},
	})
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
	if s.Name == "" || slices.ContainsFunc(a.subsystems(), func(other Subsystem) bool { return other.Name == s.Name }) {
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
	order, err := startOrder(a.subsystems())
	a.state = running
	for i := 0; i < len(order) && err == nil; i++ {
		if err = a.call("starting", order[i].Name, order[i].Start); err == nil {
			a.up = append(a.up, order[i])
		}
	}
	return a.stopIfFailed(err)
}

// Stop runs the stop phase and stops the subsystems in reverse. It goes on past failures,
// logs all but the first, and returns that. Stopping twice does nothing.
func (a *App) Stop() error { return a.stop(nil) }

func (a *App) stopIfFailed(err error) error {
	if err == nil {
		return nil
	}
	return a.stop(err)
}

func (a *App) stop(first error) error {
	up := a.up
	a.up, a.state = nil, stopped
	for _, s := range slices.Backward(up) {
		err := a.call("stopping", s.Name, s.Stop)
		if err != nil && first != nil {
			a.log.Error(err.Error())
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (a *App) call(doing, name string, hook func(*App) error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%s %s: panic: %v", doing, name, value)
		}
	}()
	a.log.Debug(doing, "subsystem", name)
	if hook != nil {
		if err := hook(a); err != nil {
			return fmt.Errorf("%s %s: %w", doing, name, err)
		}
	}
	return nil
}

func startOrder(all []Subsystem) (order []Subsystem, err error) {
	var visit func(name string, path []string) error
	visit = func(name string, path []string) error {
		named := func(s Subsystem) bool { return s.Name == name }
		i := slices.IndexFunc(all, named)
		switch {
		case slices.ContainsFunc(order, named):
			return nil
		case i < 0:
			return fmt.Errorf("the subsystem %q needs %q, which was never added", path[len(path)-1], name)
		case slices.Contains(path, name):
			return fmt.Errorf("subsystems need each other: %s needs %s", strings.Join(path[slices.Index(path, name):], " needs "), name)
		}
		for _, need := range all[i].Needs {
			if err := visit(need, append(path, name)); err != nil {
				return err
			}
		}
		order = append(order, all[i])
		return nil
	}
	for i := 0; i < len(all) && err == nil; i++ {
		err = visit(all[i].Name, nil)
	}
	return order, err
}
