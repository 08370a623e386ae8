package animation

import (
	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
)

// Playback is what an entity is playing. Zero fields mean defaults. Its methods touch nothing else, so parallel systems
// and rules can call them.
type Playback struct {
	// Time is the seconds of the clip that have been played. It runs on past the end, and is a float64 so that a clip
	// that has looped for days is still smooth.
	Time   float64
	Clip   asset.Ref[gfx.Clip] // from gfx.Clips.Named; none is the rest pose
	Speed  float32             // the default, 1, is the clip's own; below 0 it runs backwards
	Once   bool                // it holds its last pose, and does not loop
	Paused bool                // Time stands still, which a Speed of 0 does not do

	// Stagger draws each entity at a different moment of a looping clip, so that copies do not march in step.
	Stagger bool

	// Fade is the clip before, while a cross-fade lasts. Programs need not set it.
	Fade Fade
}

// Fade is the clip that a [Playback] is leaving. [Playback.Play] sets it, and it is zero again once it is over. Its
// fields are exported because they are part of the state, which hashes, snapshots and the inspector cover.
type Fade struct {
	Time   float64
	Clip   asset.Ref[gfx.Clip]
	Speed  float32 // the effective speed that it had, so here 0 is standing still
	Weight float32 // its share of the pose. It falls from 1, and in the last step may pass 0
	Rate   float32 // how much Weight falls in a second
	Once   bool
}

// EffectiveSpeed returns how far Time moves in a second: 0 if it is paused, 1 if Speed is 0, and otherwise Speed.
func (p *Playback) EffectiveSpeed() float32 {
	switch {
	case p.Paused:
		return 0
	case p.Speed == 0:
		return 1
	}
	return p.Speed
}

// Play starts to loop a clip, with a cross-fade of so many seconds. It does nothing if that clip is looping already,
// so a system can call it in every step. The speed stays as it is.
func (p *Playback) Play(clip asset.Ref[gfx.Clip], fadeSeconds float32) {
	p.start(clip, false, fadeSeconds)
}

// PlayOnce is like [Playback.Play] for a clip that ends and holds its last pose. To play it again, set Time to 0.
func (p *Playback) PlayOnce(clip asset.Ref[gfx.Clip], fadeSeconds float32) {
	p.start(clip, true, fadeSeconds)
}

func (p *Playback) start(clip asset.Ref[gfx.Clip], once bool, fadeSeconds float32) {
	if p.Clip == clip && p.Once == once {
		return
	}
	old := p.Fade
	leaving := Fade{Time: p.Time, Clip: p.Clip, Speed: p.EffectiveSpeed(), Weight: 1, Once: p.Once}
	p.Time = 0
	switch {
	case old.Weight > 0 && old.Clip == clip && !old.Once && !once:
		// Going back to the loop that is fading out reverses the fade, so that a unit that dithers does not twitch.
		p.Time = old.Time
		leaving.Weight = 1 - old.Weight
	case old.Weight > 0.5:
		// Only two clips blend, so the one that shows least is dropped.
		leaving = old
		leaving.Weight = 1
	}
	p.Clip = clip
	p.Once = once
	p.Fade = Fade{}
	if fadeSeconds > shortestFade {
		p.Fade = leaving
		p.Fade.Rate = 1 / fadeSeconds
	}
}

// shortestFade is in seconds, and keeps a fade's rate finite.
const shortestFade = 1e-6

// advance lets the weight pass 0 and clears it only in the next step, as frames still blend from the step before.
func (f *Fade) advance(dt float32) {
	if f.Weight <= 0 {
		*f = Fade{}
		return
	}
	f.Time += float64(float32(f.Speed * dt))
	f.Weight -= float32(f.Rate * dt)
}
