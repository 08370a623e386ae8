package animation

import (
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// Advance is the name of the system that moves each [Playback] on, late in a step.
const Advance = "animation.advance"

// Module installs the system [Advance].
var Module = systems.NewModule("animation", struct{}{}, install)

// Animation is the components of what is animated.
type Animation struct {
	Playback soa.Component[Playback, []Playback]
}

// Of returns a world's components of animation, registering them if need be. Without [Module], time stands still.
func Of(w *soa.World) Animation {
	return Animation{Playback: soa.Whole[Playback](w, "animation.clip").SetDefault(Playback{Speed: 1})}
}

func install(s *systems.Schedule, _ struct{}) (Animation, error) {
	a := Of(s.World())
	gfx.Clips.Register(s.Assets())
	var q soa.Query
	column := soa.Write(&q, a.Playback)

	// Running late, it uses the speed that the step ends with. A frame can then work out the time before the step.
	s.Each(Advance, &q, func(ctx systems.Context, c soa.Chunk) {
		playbacks, dt := column.In(c), ctx.Dt()
		for i := range playbacks {
			p := &playbacks[i]
			p.Time += float64(float32(p.EffectiveSpeed() * dt))
			if p.Fade.Rate != 0 {
				p.Fade.advance(dt)
			}
		}
	}).Late()
	return a, nil
}
