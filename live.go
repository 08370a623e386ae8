package skein

import (
	"os"
	"path/filepath"

	"github.com/skein/skein/internal/display/live"
	"github.com/skein/skein/profiler/report"
)

// ServeLive serves a page that shows a running App to a browser, until the App stops. It returns the page's URL,
// which includes the random token that every request needs.
//
// The address is HOST:PORT, or a port alone, which means loopback. Port 0 picks a free one. An address that cannot
// be used is an [*InputError].
//
// The page is answered at the end of each frame, by whichever method runs that. It can read the world and the
// profile, and pause, step and scale [App.Clock]; it cannot change the state. [App.Step] does not consult the clock,
// so a loop that calls it must do so itself if the page is to pause it, and go on calling [App.Present] meanwhile.
func (a *App) ServeLive(address string) (url string, err error) {
	if a.state != running || a.live != nil {
		panic("skein: ServeLive needs a running App with no live page; call it once, after Start")
	}
	monitor := live.NewMonitor(live.Config{Schedule: a.schedule, Clock: a.clock, Describe: a.describeRun})
	server, err := live.Serve(address, monitor)
	if err != nil {
		return "", &InputError{Err: err}
	}
	if !server.OnLoopback() {
		a.log.Warn("other machines can reach the live page, and its traffic is not encrypted")
	}
	a.live = monitor
	a.atStop("live page", server.Close)
	return server.URL(), nil
}

// describeRun fills in what the App knows of a run, for the live page's title and its captures.
func (a *App) describeRun(run *report.Run) {
	run.Workers = a.config.Workers
	run.Seed = a.schedule.Seed()
	run.Dt = a.schedule.Dt()
	if a.stage == nil {
		run.Scenario = filepath.Base(os.Args[0])
		run.Entities = a.world.Len()
		return
	}
	run.Scenario = a.stage.scenario.name
	run.Entities = a.stage.reportedEntities()
	run.Settings = a.stage.Settings()
}

// idleWhilePaused sleeps for as long as a loop with a live page and no window has nothing to do but answer it.
// Such a loop skips idle time, so it would otherwise fill a core, and the profile, with empty frames.
func (a *App) idleWhilePaused(plan *framePlan) {
	if a.live != nil && !a.hasWindow && a.state == running && a.framesRun > 0 {
		a.live.Idle(plan.period, plan.cancel, &a.quit)
	}
}

// inSlowMotion reports whether the live page has slowed time down. A loop must then keep real time, since one that
// skips idle time would run its steps as fast as ever.
func (a *App) inSlowMotion(loop *Loop) bool {
	return a.live != nil && !loop.Lockstep && a.live.Slowed()
}
