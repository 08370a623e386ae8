package live

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/skein/skein/internal/display/colorby"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/profiler/report"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

const (
	// Tasks get one part in this many of a running App's time.
	timeShare = 50

	// After a short frame, tasks may still run for this long.
	shortestTurn = time.Millisecond

	// The wait for the next turn is at most this, since a turn also lasts long when its thread is descheduled.
	longestRest = 250 * time.Millisecond

	// With less time than this before the next frame, a task that overran its turn could make that late.
	leastSpareTime = 6 * time.Millisecond

	// A paused App looks this often at whether it is to quit.
	quitInterval = 50 * time.Millisecond

	// Requests beyond this many wait on their own goroutines.
	queueLength = 64
)

// Config is the parts of an App that the page shows.
type Config struct {
	Schedule *systems.Schedule     // which must have a profiler
	Clock    *systems.Clock        // the only thing that the page changes
	Describe func(run *report.Run) // says what is running; it is called between frames
}

// Monitor is the App's side of the page. Its exported methods belong to the App's goroutine.
type Monitor struct {
	config   Config
	title    string // the name of the scenario or the program
	world    *soa.World
	profiler *profiler.Profiler

	// Any goroutine may use these.
	queue     chan *task
	ended     chan struct{} // closed once the App has stopped
	last      frameUpdate   // the final state; it is set before ended is closed
	timelines timelineCache

	// The rest belong to the App's goroutine.
	unfinished []*task   // those that want another turn, oldest first
	nextTurn   time.Time // no task runs before this, unless the App is idle
	lockstep   bool      // the loop ignores the time scale
	failure    string    // why the App is stopping, if it is by an error
	control    controlState
	all        *soa.Query      // matches every entity
	positioned *soa.Query      // matches those on the map; nil until the world has positions
	color      *colorby.Reader // of the field that the map last used
	colorName  string
}

// A task is the part of a request that runs between frames.
type task struct {
	request context.Context // once it has ended, nobody waits for the result
	run     taskFunc
	done    chan error // has room for the one result, so that the App never blocks
}

// A taskFunc does some work, however late it is, and reports whether that was all. If it has more, it stops soon
// after the deadline and is called again, perhaps some frames later.
type taskFunc func(deadline time.Time) (finished bool)

var errEnded = errors.New("the run has ended")

// NewMonitor returns the monitor of an App that has started.
func NewMonitor(config Config) *Monitor {
	world := config.Schedule.World()
	var run report.Run
	config.Describe(&run)
	return &Monitor{
		config:   config,
		title:    run.Scenario,
		world:    world,
		profiler: config.Schedule.Profiler(),
		queue:    make(chan *task, queueLength),
		ended:    make(chan struct{}),
		all:      world.NewAccess().Query(),
	}
}

// AfterFrame gives waiting tasks a turn, given how long the frame's work took. With none, it allocates nothing.
func (m *Monitor) AfterFrame(work time.Duration, lockstep bool) {
	m.lockstep = lockstep
	m.control.stepPending = false
	m.control.paused = m.control.paused && m.config.Clock.Paused() // the program may have restarted the clock
	if !m.hasTasks() {
		return
	}
	began := time.Now()
	if began.Before(m.nextTurn) {
		return
	}
	m.takeTurn(began.Add(max(shortestTurn, work/timeShare)))
	rest := min(time.Since(began)*(timeShare-1), longestRest)
	m.nextTurn = time.Now().Add(rest)
}

// UseSpareTime gives waiting tasks half of the time until the next frame, which a loop would otherwise sleep away.
func (m *Monitor) UseSpareTime(nextFrame time.Time) {
	if !m.hasTasks() {
		return
	}
	if spare := time.Until(nextFrame); spare > leastSpareTime {
		m.takeTurn(time.Now().Add(spare / 2))
	}
}

func (m *Monitor) hasTasks() bool { return len(m.queue) > 0 || len(m.unfinished) > 0 }

// Idle runs tasks and otherwise sleeps, until the clock has a step to run, cancel is closed or quit is set.
//
// If the program has paused the clock itself, one of its frames may be what restarts it. Idle then returns after
// one frame's period.
func (m *Monitor) Idle(period time.Duration, cancel <-chan struct{}, quit *atomic.Bool) {
	if !m.isIdle() {
		return
	}
	m.profiler.Aside(func() {
		ticker := time.NewTicker(min(period, quitInterval))
		defer ticker.Stop()
		nextFrame := time.Now().Add(period)
		for m.isIdle() && !quit.Load() && (m.control.paused || time.Now().Before(nextFrame)) {
			if !m.awaitTask(cancel, ticker.C) {
				return
			}
			m.runTasks(time.Now().Add(quitInterval))
		}
	})
}

func (m *Monitor) isIdle() bool { return m.config.Clock.Paused() && !m.control.stepPending }

// awaitTask blocks until there is a task or a tick. It reports false if cancel is closed.
func (m *Monitor) awaitTask(cancel <-chan struct{}, tick <-chan time.Time) bool {
	if len(m.unfinished) > 0 {
		select {
		case <-cancel:
			return false
		default:
			return true
		}
	}
	select {
	case <-cancel:
		return false
	case t := <-m.queue:
		m.unfinished = append(m.unfinished, t)
	case <-tick:
	}
	return true
}

// takeTurn keeps what tasks allocate out of the profile.
func (m *Monitor) takeTurn(deadline time.Time) {
	m.profiler.Aside(func() { m.runTasks(deadline) })
}

// runTasks runs tasks in rotation, so that a long search does not keep the others waiting. It stops at the deadline,
// and also once a step has been asked for, so that later requests see the result of that.
func (m *Monitor) runTasks(deadline time.Time) {
	var again *task // the one that the deadline has interrupted
	for again == nil && !m.control.stepPending {
		t := m.nextTask()
		if t == nil {
			break
		}
		if t.request.Err() == nil && !t.advance(deadline) {
			again = t
		}
		if time.Now().After(deadline) {
			break
		}
	}
	if again == nil {
		return
	}
	for len(m.queue) > 0 && len(m.unfinished) < queueLength {
		m.unfinished = append(m.unfinished, <-m.queue)
	}
	m.unfinished = append(m.unfinished, again)
}

// nextTask returns the task that has waited longest, or nil.
func (m *Monitor) nextTask() *task {
	if len(m.unfinished) > 0 {
		t := m.unfinished[0]
		m.unfinished[0] = nil
		m.unfinished = m.unfinished[1:]
		return t
	}
	select {
	case t := <-m.queue:
		return t
	default:
		return nil
	}
}

// advance gives a task one turn. A panic fails the request, since a look at a run must not cost the run.
func (t *task) advance(deadline time.Time) (finished bool) {
	defer func() {
		if value := recover(); value != nil {
			t.done <- fmt.Errorf("reading the run: panic: %v", value)
			finished = true
		}
	}()
	finished = t.run(deadline)
	if finished {
		t.done <- nil
	}
	return finished
}

// NoteFailure tells the page why the App is about to stop.
func (m *Monitor) NoteFailure(err error) { m.failure = err.Error() }

// end answers all requests, now and later, with errEnded.
func (m *Monitor) end() {
	m.last = m.copyFrames(0)
	m.last.Status.Failure = m.failure
	close(m.ended)
}

// inTurns has the App's goroutine run a task, and waits for that. After an error the task may still be running, so
// the caller must not touch what it writes.
func (m *Monitor) inTurns(request context.Context, run taskFunc) error {
	t := &task{request: request, run: run, done: make(chan error, 1)}
	queue := m.queue
	for {
		select {
		case queue <- t:
			queue = nil // which is never ready
		case err := <-t.done:
			return err
		case <-m.ended:
			return errEnded
		case <-request.Done():
			return request.Err()
		}
	}
}

// betweenFrames is inTurns for a function whose cost is bounded, and which so needs one turn. It returns its result.
func betweenFrames[T any](request context.Context, m *Monitor, read func() T) (T, error) {
	var result, none T
	err := m.inTurns(request, func(time.Time) bool {
		result = read()
		return true
	})
	if err != nil {
		return none, err
	}
	return result, nil
}
