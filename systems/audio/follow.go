package audio

import (
	"slices"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// addFollowing makes the ears and the voices agree with the world, once a frame.
func (a *Audio) addFollowing(s *systems.Schedule, v *visibility.Visibility) {
	access := s.World().NewAccess()
	sources, listeners := access.Query(), access.Query()
	source, listener := soa.Read(sources, a.Source), soa.Read(listeners, a.Listener)
	position, matrix := soa.ReadLookup(access, v.Position), soa.ReadLookup(access, v.Matrix)
	place := func(e soa.Entity) vec.Affine {
		m, ok := matrix.Get(e)
		if !ok {
			m = vec.IdentityAffine()
			m.Origin, _ = position.Get(e)
		}
		return m
	}
	s.Run("audio.follow", access, func(systems.Context) error {
		a.mu.Lock()
		defer a.mu.Unlock()
		if view, ok := v.View(); ok {
			a.ears = ears{view.Position, view.Rotation.Rotate(vec.Vec3{X: 1}), 1}
		}
		for row := range listeners.Rows() {
			m := place(row.Entity())
			a.ears = ears{m.Origin, m.X.Normalize(), listener.Get(row).Volume}
		}
		for row := range sources.Rows() {
			if own := source.Get(row); own.Playing {
				a.keepPlaying(a.voice(&own, row.Entity(), place(row.Entity()).Origin))
			}
		}
		a.endTheRest()
		return nil
	}).In(systems.Frame).Late().After(visibility.Cull)
}

func (a *Audio) voiceOf(e soa.Entity) *voice {
	if i := slices.IndexFunc(a.voices[:], func(v voice) bool { return v.owner == e && !v.ending }); i >= 0 {
		return &a.voices[i]
	}
	return nil
}

func (a *Audio) keepPlaying(now voice) {
	_, started := a.started[now.owner]
	switch v := a.voiceOf(now.owner); {
	case now.sound == nil:
		return
	case v != nil:
		if v.sound != now.sound {
			v.at = 0
		}
		v.sound, v.step, v.target, v.loop = now.sound, now.step, now.target, now.loop
	case !started || now.loop:
		a.start(now)
	}
	a.started[now.owner] = true
}

func (a *Audio) endTheRest() {
	for e, seen := range a.started {
		if a.started[e] = false; seen {
			continue
		}
		delete(a.started, e)
		if v := a.voiceOf(e); v != nil {
			v.ending, v.target = true, [2]float32{}
		}
	}
}
