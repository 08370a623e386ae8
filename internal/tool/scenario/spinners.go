package scenario

import (
	"fmt"
	"math"

	"github.com/skein/skein"
	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

type spinnersParams struct {
	Meshes    int `help:"how many of cube, bird and sphere to use"`
	Materials int `help:"how many materials to use"`
}

// Spinners returns the scenario of many meshes in few draw calls.
func Spinners() *skein.Scenario {
	return skein.Define(skein.Recipe[spinnersParams]{
		Name:           "spinners",
		Description:    "meshes that each turn at their own speed, drawn instanced",
		Params:         spinnersParams{Meshes: 1, Materials: 4},
		Entities:       10_000,
		BytesPerEntity: 600,
		Setup:          setUpSpinners,
	})
}

func setUpSpinners(stage *skein.Stage, p *spinnersParams) error {
	meshes := []asset.Ref[gfx.Mesh]{gfx.Cube, gfx.Bird, gfx.Sphere}
	if p.Meshes < 1 || p.Meshes > len(meshes) || p.Materials < 1 || p.Materials > 100_000 {
		return fmt.Errorf("meshes is %d and materials is %d; give 1 to 3 and 1 to 100000", p.Meshes, p.Materials)
	}
	var materials []asset.Ref[gfx.Material]
	for i := range p.Materials {
		paint := gfx.Hex([]uint32{0xf25f5c, 0xffd166, 0x3fb8af, 0x5b8def}[i%4])
		material := &gfx.Material{Color: paint, Specular: gfx.White.Scale(0.4), TwoSided: p.Meshes > 1}
		materials = append(materials, gfx.Materials.MustAdd(stage.Assets(), fmt.Sprint("paint ", i), material))
	}
	reach := 0.9 * vec.Sqrt(float32(stage.Entities()+1))
	v := addOrbitingCamera(stage, orbit{Distance: 1.2 * reach, Rise: 0.6, Center: vec.Vec3{Y: -0.3 * reach}})
	spin := addSpinning(stage)
	spawnSun(v, gfx.Hex(0xfff2dd), vec.Vec3{X: -0.4, Y: -1, Z: -0.5})

	all := new(soa.Query).With(spin)
	resize := func(n int) error {
		spinners := all.AppendEntities(nil)
		stage.World().DespawnBatch(spinners[min(n, len(spinners)):])
		for i := len(spinners); i < n; i++ { // as the seeds of a sunflower lie
			const goldenTurn = 0.3819660112501051
			_, turn := math.Modf(float64(float64(i) * goldenTurn))
			sin, cos := vec.SinCos(2 * math.Pi * float32(turn))
			distance := float32(0.9 * vec.Sqrt(float32(i)))
			pose := transform.At(vec.Vec3{X: distance * cos, Y: 3 * vec.Cos(distance/5), Z: distance * sin})
			r := vec.NewRand(stage.Schedule().Seed(), 0, uint64(i), 0)
			axis := r.UnitVec3()
			angle := r.Range(0.5, 4) / float32(1/stage.Schedule().Dt())
			look := visibility.Renderable{Mesh: meshes[i/p.Materials%p.Meshes], Material: materials[i%p.Materials]}
			v.Spawn(pose, spin.With(vec.AxisAngle(axis, angle)), v.Renderable.With(look), v.DrawnPose.Zero())
		}
		return nil
	}
	stage.OnResize(resize)
	return resize(stage.Entities())
}

// addSpinning returns a component that turns its entity by so much in each step.
func addSpinning(stage *skein.Stage) soa.Component[vec.Quat, []vec.Quat] {
	var q soa.Query
	spin := soa.Whole[vec.Quat](stage.World(), "spin")
	rotation := soa.Write(&q, transform.PosesOf(stage.World()).Rotation)
	turns := soa.Read(&q, spin)
	stage.Schedule().Each("spin", &q, func(_ systems.Context, c soa.Chunk) {
		rotations := rotation.In(c)
		for i, turn := range turns.In(c) {
			rotations.Set(i, turn.Mul(rotations.At(i)).Normalize())
		}
	})
	return spin
}

func spawnSun(v *visibility.Visibility, c gfx.Color, direction vec.Vec3) {
	pose := transform.At(vec.Vec3{})
	pose.Rotation = vec.LookAlong(direction, vec.Vec3{Y: 1})
	v.Spawn(pose, v.Light.With(gfx.Light{Color: c}))
}
