package scenario

import (
	"image/color"
	"math"

	"github.com/skein/skein"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/systems/particles"
	"github.com/skein/skein/vec"
)

// Particles returns the scenario of fountains, of which a hundredth is replaced in each step.
func Particles() *skein.Scenario {
	return skein.Define(skein.Recipe[struct{}]{
		Name:           "particles",
		Description:    "fountains of sparks that fall, age and are replaced",
		Entities:       1_000_000,
		BytesPerEntity: 120,
		Setup:          setUpParticles,
	})
}

func setUpParticles(stage *skein.Stage, _ *struct{}) error {
	const fountains, steps = 5, 100
	n := stage.Entities()
	life := steps / float32(1/stage.Schedule().Dt()) // in seconds
	p, err := particles.Module.Install(stage.Schedule(), particles.Settings{Limit: n})
	if err != nil {
		return err
	}
	for i, tint := range [fountains]uint32{0xffb040, 0xff4060, 0x40a0ff, 0x50ffa0, 0xb060ff} {
		sin, cos := vec.SinCos(float32(i) * math.Pi / 2)
		// The first fountain is in the middle, and the rest stand round it and are slower.
		out := vec.Vec3{X: sin, Z: cos}.Scale(float32(min(i, 1)))
		speed := float32(13 - 3*min(i, 1))
		faded := color.NRGBA{R: uint8(tint >> 16), G: uint8(tint >> 9 & 127), B: uint8(tint), A: 40}
		// The particles reach n within a life, and the limit holds them there.
		effect, err := particles.Effects.Add(stage.Assets(), "fountain "+string(rune('a'+i)), &particles.Effect{
			Rate:      1.01 * float32(n) / fountains / life,
			Life:      [2]float32{0.8 * life, 1.2 * life},
			Speed:     [2]float32{0.75 * speed, speed},
			Direction: vec.Vec3{Y: 1}.Sub(out.Scale(0.25)),
			Spread:    0.2,
			Gravity:   12,
			Size:      [2]float32{0.03, 0.05},
			Color:     [2]color.NRGBA{gfx.Tint(tint), faded},
			Glow:      min(3, 3e5/float32(n+1)),
		})
		if err != nil {
			return err
		}
		stage.World().Spawn(p.Position.With(out.Scale(7)), p.Emitter.With(particles.Emitter{Effect: effect}))
		p.Reserve(effect, n)
	}
	v := addOrbitingCamera(stage, orbit{Center: vec.Vec3{Y: 2.5}, Distance: 13, Rise: 0.25})
	v.Environment.Set(gfx.Environment{Horizon: gfx.Hex(0x14182a), Bloom: 0.6, ToneMap: gfx.Filmic})
	stage.AddMetric("particles", func() float64 { return float64(p.Len()) })
	return nil
}
