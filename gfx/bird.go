package gfx

import (
	"math"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/vec"
)

// The names of the bird's levels of detail, and of its clip.
const (
	beatingBirdName = "bird beating"
	distantBirdName = "bird distant"
	beatName        = "beat"
)

// birdModel is what an entity with the mesh [Bird] draws.
func birdModel() *Model {
	return &Model{
		Parts:  []Part{{Mesh: Meshes.Named(beatingBirdName)}},
		Levels: []DetailLevel{{Below: 5, Parts: []Part{{Mesh: Meshes.Named(distantBirdName)}}}},
		Idle:   Clips.Named(beatName),
	}
}

// bird returns the mesh [Bird], which is drawn as a model.
func bird() *Mesh {
	m := glidingBird()

	// Models refers to Meshes, so to name it here would be a cycle. A kind's references depend only on its name.
	m.DrawnAs = asset.NewKind(asset.KindConfig[Model]{Name: modelKind}).Named("bird")
	return m
}

// glidingBird has few triangles, as there may be millions: a keel, a tail, and bent wings.
func glidingBird() *Mesh {
	m := new(Mesh)
	beak, rump := vec.Vec3{Z: -0.3}, vec.Vec3{Z: 0.16}
	m.AddFace(White, beak, vec.Vec3{Y: -0.09, Z: -0.08}, rump)
	m.AddFace(White, vec.Vec3{}, vec.Vec3{X: -0.08, Z: 0.32}, vec.Vec3{X: 0.08, Z: 0.32})
	for _, side := range []float32{1, -1} {
		shoulder, wrist := vec.Vec3{Z: -0.17}, vec.Vec3{X: 0.22 * side, Y: 0.1, Z: -0.16}
		back, tip := vec.Vec3{Z: 0.1}, vec.Vec3{X: 0.48 * side, Y: 0.06, Z: 0.1}
		m.AddFace(White, shoulder, back, wrist)
		m.AddFace(White, wrist, back.Lerp(wrist, 0.3).Add(vec.Vec3{X: 0.02 * side}), tip)
	}
	return m
}

// beatingBird turns each wing about the spine. No vertex gets further from the origin, so a sphere about the origin
// that holds the gliding bird holds this one too.
func beatingBird() *Mesh {
	const (
		body, rightWing, leftWing  = 0, 1, 2
		bodyVertices, wingVertices = 6, 6

		keys    = 16
		seconds = 0.32 // for one beat
		sweep   = 0.75 // radians each way
		droop   = 0.2  // radians, as the gliding wings are raised
	)
	beat := Clip{Name: beatName, Tracks: []Track{{Joint: rightWing}, {Joint: leftWing}}}
	for key := range keys + 1 {
		phase := float32(key) / keys
		angle := float32(sweep*vec.Sin(2*math.Pi*phase)) - droop
		for i, side := range []float32{1, -1} {
			track := &beat.Tracks[i]
			track.Times = append(track.Times, phase*seconds)
			track.Rotations = append(track.Rotations, vec.AxisAngle(vec.Vec3{Z: side}, angle))
		}
	}
	m := glidingBird()
	m.Skeleton, _ = NewSkeleton([]Joint{body: {}, rightWing: {}, leftWing: {}}, beat) // The keys above are sound.
	m.Influences = make([]Influence, len(m.Vertices))
	for i := range m.Influences[bodyVertices:] {
		m.Influences[bodyVertices+i].Joints[0] = uint16(rightWing + i/wingVertices)
	}
	return m
}

// distantBird is one triangle, for a bird of a few pixels. It has about the area of the whole bird, and is tilted so
// that a flock in level flight does not vanish when seen from the side.
func distantBird() *Mesh {
	m := new(Mesh)
	m.AddFace(White, vec.Vec3{Y: -0.1, Z: -0.28}, vec.Vec3{X: -0.41, Y: 0.12, Z: 0.14}, vec.Vec3{X: 0.41, Z: 0.14})
	return m
}
