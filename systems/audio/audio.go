package audio

import (
	"cmp"
	"sync"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/platform/speaker"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// Module installs sound.
var Module = systems.NewModule("audio", struct{}{}, install)

// Source plays a sound at its entity. One that has ended plays again once Playing has been
// false for a frame.
type Source struct {
	Sound  asset.Ref[Sound]
	Volume float32 `soa:"range=0..100"` // at 1 it is as it was recorded
	Pitch  float32 `soa:"range=0..100"` // the default is 1

	// If it is Spatial, then at a distance d beyond MinDistance, which is at least 0.001, its
	// volume is divided by 1 + Attenuation × (d/MinDistance - 1).
	MinDistance, Attenuation float32
	Loop, Playing, Spatial   bool
}

// Cue plays a sound once. Zero fields mean defaults.
type Cue struct {
	Sound         asset.UUID
	Volume, Pitch float32 // the defaults are 1

	// If MinDistance is above 0, the sound is at Position, and beyond that distance its volume
	// falls in inverse proportion.
	Position    vec.Vec3
	MinDistance float32
}

// Listener is the ears, which face along -Z. With none, they are at the camera.
type Listener struct {
	Volume float32 `soa:"range=0..100"`
}

// Audio is the components, the event and the mix.
type Audio struct {
	mixer
	Source   soa.Component[Source, []Source]
	Listener soa.Component[Listener, []Listener]
	Cue      *systems.Event[Cue]

	store   *asset.Store
	ears    ears
	started map[soa.Entity]bool // true if it has been seen playing in this frame
	opened  bool
	warn    sync.Once
	close   func()
}

type ears struct {
	position, right vec.Vec3
	volume          float32
}

// gains returns those of the left and the right. The nearer ear hears it in full.
func (e ears) gains(s *Source, at vec.Vec3) [2]float32 {
	gain, pan := s.Volume*e.volume, float32(0)
	if offset, near := at.Sub(e.position), max(s.MinDistance, 1e-3); s.Spatial {
		distance := max(offset.Length(), near)
		gain, pan = gain/(1+max(s.Attenuation, 0)*(distance/near-1)), 0.8*offset.Dot(e.right)/distance
	}
	if finite := gain >= 0 && gain <= 1e4 && pan >= -1 && pan <= 1; !finite {
		return [2]float32{}
	}
	return [2]float32{gain * min(1, 1-pan), gain * min(1, 1+pan)}
}

func install(s *systems.Schedule, _ struct{}) (*Audio, error) {
	w, v := s.World(), visibility.Module.Use(s)
	a := &Audio{
		Source: soa.Whole[Source](w, "audio source"), Listener: soa.Whole[Listener](w, "audio listener"), Cue: systems.NewEvent[Cue](s, "audio.cue"),
		store: s.Assets(), ears: ears{right: vec.Vec3{X: 1}, volume: 1}, started: map[soa.Entity]bool{}, close: func() {},
	}
	a.Source.SetDefault(Source{Volume: 1, MinDistance: 1, Attenuation: 1, Playing: true})
	a.Listener.SetDefault(Listener{Volume: 1})
	Sounds.AddFormat(a.store, asset.Format[Sound]{Extensions: []string{".wav", ".ogg"}, Read: readSound})
	a.Cue.Listen("audio.play", nil, a.play)
	a.addFollowing(s, v)
	v.Draw("audio.open", nil, func(_ systems.Context, list *gfx.DrawList) {
		if list.Live && !a.opened {
			a.opened = true
			a.close = speaker.Open(a, Rate, func(err error) {
				a.warn.Do(func() { a.store.Log().Warn("there will be no sound: " + err.Error()) })
			})
		}
	})
	s.Run("audio.close", nil, func(systems.Context) error {
		a.close()
		a.mu.Lock()
		defer a.mu.Unlock()
		a.voices, a.opened = [maxVoices]voice{}, false
		clear(a.started)
		return nil
	}).In(systems.Stop)
	return a, nil
}

func (a *Audio) voice(s *Source, owner soa.Entity, at vec.Vec3) voice {
	v := voice{sound: Sounds.Get(a.store, s.Sound), owner: owner, target: a.ears.gains(s, at), loop: s.Loop}
	if pitch := cmp.Or(s.Pitch, 1); v.sound != nil && pitch > 0 {
		v.step = float64(min(pitch, 100)) * float64(v.sound.Rate) / Rate
	} else {
		v.sound = nil
	}
	return v
}

func (a *Audio) play(ctx systems.Context, cues []Cue) error {
	if ctx.Rerun() {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, c := range cues[:min(len(cues), 4*maxVoices)] {
		source := Source{Sound: asset.RefTo[Sound](c.Sound), Volume: cmp.Or(c.Volume, 1), Pitch: c.Pitch, MinDistance: c.MinDistance, Attenuation: 1, Spatial: c.MinDistance > 0}
		if v := a.voice(&source, soa.Entity{}, c.Position); v.sound != nil {
			a.start(v)
		}
	}
	return nil
}
