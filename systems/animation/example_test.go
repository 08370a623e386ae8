package animation_test

import (
	"fmt"
	"log"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/animation"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// A signpost is made in code, and falls over.
func Example() {
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	store, world := schedule.Assets(), schedule.World()
	v := visibility.Module.Use(schedule)

	topple := gfx.Track{
		Joint:     0,
		Times:     []float32{0, 0.5},
		Rotations: []vec.Quat{vec.IdentityQuat(), vec.AxisAngle(vec.Vec3{X: 1}, 1.5)},
	}
	skeleton, err := gfx.NewSkeleton([]gfx.Joint{{}}, gfx.Clip{Name: "fall", Tracks: []gfx.Track{topple}})
	if err != nil {
		log.Fatal(err)
	}
	mesh := &gfx.Mesh{Skeleton: skeleton}
	mesh.AddFace(gfx.White, vec.Vec3{X: -1}, vec.Vec3{X: 1}, vec.Vec3{Y: 2})
	mesh.Influences = make([]gfx.Influence, len(mesh.Vertices)) // all follow joint 0

	model := gfx.Models.MustAdd(store, "signpost", &gfx.Model{
		Parts:  []gfx.Part{{Mesh: gfx.Meshes.MustAdd(store, "signpost", mesh)}},
		Levels: []gfx.DetailLevel{{Below: 3, Parts: []gfx.Part{{Mesh: gfx.Speck}}}},
	})

	a := animation.Module.Use(schedule)
	post := world.Spawn(v.Position.Zero(), v.Model.With(model), a.Playback.Zero())

	fall := gfx.Clips.Named("fall")
	var q soa.Query
	playbacks := soa.Write(&q, a.Playback)
	schedule.Each("fell", &q, func(_ systems.Context, c soa.Chunk) {
		rows := playbacks.In(c)
		for i := range rows {
			rows[i].PlayOnce(fall, 0.2) // fades in 0.2 s; a second call does nothing
		}
	})

	for range 6 {
		if err := schedule.Step(nil); err != nil {
			log.Fatal(err)
		}
	}
	playback, _ := a.Playback.Get(post)
	fmt.Printf("%.1f s of %.1f, with %.0f%% of the old pose",
		playback.Time, skeleton.Duration(fall), 100*playback.Fade.Weight)
	// Output: 0.1 s of 0.5, with 50% of the old pose
}

// A windmill comes from a glTF file, and plays one of the file's clips in a loop.
func Example_gltf() {
	schedule := systems.NewSchedule(soa.NewWorld(), systems.Config{})
	store, world := schedule.Assets(), schedule.World()
	if err := store.Open("testdata"); err != nil {
		log.Fatal(err)
	}

	v, a := visibility.Module.Use(schedule), animation.Module.Use(schedule)
	scene.AddFormats(store) // lets the store read glTF
	model, _, err := gfx.Models.Load(store, "mill.gltf")
	if err != nil {
		log.Fatal(err)
	}
	turning := animation.Playback{Clip: gfx.Clips.Named("Turn")}
	mill := world.Spawn(v.Position.Zero(), v.Model.With(model), a.Playback.With(turning))

	for range 30 {
		if err := schedule.Step(nil); err != nil {
			log.Fatal(err)
		}
	}
	playback, _ := a.Playback.Get(mill)
	sail := gfx.Meshes.Get(store, gfx.Models.Get(store, model).Parts[0].Mesh)
	fmt.Printf("%.1f s of %.1f", playback.Time, sail.Skeleton.Duration(playback.Clip))
	// Output: 0.5 s of 1.0
}
