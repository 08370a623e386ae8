package edit

import (
	"cmp"
	"time"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

type play struct {
	playing  bool
	world    soa.Snapshot
	schedule systems.State
}

// Playing reports whether the scene is running, or paused in a run.
func (p *play) Playing() bool { return p.playing }

// Play takes a snapshot and starts the simulation. If that fails, it stops again.
func (d *Document) Play() (err error) {
	if d.Clock.SetPaused(false); d.playing {
		return nil
	}
	d.Commit()
	if err := d.Autosave(); err != nil {
		d.Log.Warn("cannot autosave: " + err.Error())
	}
	d.world.Save(&d.play.world)
	d.Schedule.Save(&d.schedule)
	d.playing = true
	new(soa.Query).With(d.deleted).Despawn()
	if err = cmp.Or(d.Scenes.Loaded.Emit(d.instance), d.Scenes.Expand(1)); err == nil {
		d.Pool.Do(func(w *jobs.Worker) { err = d.Schedule.Start(w) })
	}
	if err != nil {
		d.Stop()
	}
	return err
}

// Stop puts the scene back exactly as Play found it.
func (d *Document) Stop() {
	if !d.playing {
		return
	}
	d.Pool.Do(func(w *jobs.Worker) {
		if err := d.Schedule.Stop(w); err != nil {
			d.Log.Error(err.Error())
		}
	})
	d.world.Restore(&d.play.world)
	d.Schedule.Restore(&d.schedule)
	d.Schedule.DropInput()
	d.playing = false
	d.Revision++
}

// Advance runs the steps that are due, or outside play the edit phase, and then the frame phase.
func (d *Document) Advance(w *jobs.Worker, elapsed time.Duration) (tick systems.Tick, err error) {
	if d.Schedule.Sample(); d.playing {
		tick = d.Clock.Advance(elapsed)
	} else {
		err = d.Schedule.Edit(w)
	}
	for i := 0; i < tick.Steps && err == nil; i++ {
		err = d.Schedule.Step(w)
	}
	if !d.playing || d.Clock.Paused() {
		tick.Alpha = 1 - 0x1p-24
	}
	return tick, cmp.Or(err, d.Schedule.Frame(w, float32(elapsed.Seconds()), tick.Alpha))
}
