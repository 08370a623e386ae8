package render_test

import (
	"image"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/vec"
)

var flail, sway = gfx.Clips.Named("flail"), gfx.Clips.Named("sway")

// flailingSphere returns a mesh with so many joints and frames that its matrices take several rows of a texture. The
// keys of flail are uneven, and those of sway are even.
func (r *rig) flailingSphere(random *vec.Rand) *gfx.Mesh {
	joints := make([]gfx.Joint, 40)
	clips := []gfx.Clip{{Name: "flail"}, {Name: "sway"}}
	for i := range joints {
		joints[i].Position = random.UnitVec3().Scale(0.2)
		for c, times := range [][]float32{{0, 0.31, 1}, {0, 0.5, 1}} {
			track := gfx.Track{Joint: i, Times: times}
			for range times {
				track.Rotations = append(track.Rotations, vec.AxisAngle(random.UnitVec3(), 0.9))
			}
			clips[c].Tracks = append(clips[c].Tracks, track)
		}
	}
	skeleton, err := gfx.NewSkeleton(joints, clips...)
	simtest.Must(r, err)
	mesh := *gfx.Meshes.Get(r.store, gfx.Sphere)
	mesh.Skeleton = skeleton
	for i := range mesh.Vertices {
		band := uint16(i / 58)
		mesh.Influences = append(mesh.Influences,
			gfx.Influence{Joints: [4]uint16{band, band + 32, 39 - band, 20}, Weights: [4]float32{4, 3, 2, 1}})
	}
	return &mesh
}

// bent returns a plain mesh in the shape of a skinned one.
func bent(mesh *gfx.Mesh, pose gfx.Pose) *gfx.Mesh {
	plain := &gfx.Mesh{Vertices: slices.Clone(mesh.Vertices), Indices: mesh.Indices}
	for i, in := range mesh.Influences {
		direction := func(v vec.Vec3, w float32) (sum vec.Vec3) {
			for j, joint := range in.Joints {
				m := mesh.Skeleton.Matrix(pose, int(joint))
				sum = sum.Add(m.Direction(v).Add(m.Origin.Scale(w)).Scale(in.Weights[j]))
			}
			return sum
		}
		v := &plain.Vertices[i]
		tangent := v.Normal.Cross(vec.Vec3{X: 0.3, Y: 0.5, Z: 0.7})
		v.Position = direction(v.Position, 1)
		v.Normal = direction(tangent, 0).Cross(direction(v.Normal.Cross(tangent), 0)).Normalize()
	}
	return plain
}

func skinnedMeshesLookLikeBentOnes(r *rig) {
	r.Reset(image.Pt(256, 128), 1)
	r.Lights = []gfx.PlacedLight{{Light: gfx.Light{Color: gfx.White}, Direction: vec.Vec3{X: 1, Y: -1, Z: -1}}}
	random := vec.NewRand(1, 0, 0, 0)
	mesh := r.flailingSphere(&random)
	ref := gfx.Meshes.MustAdd(r.store, "skinned", mesh)
	poses := []gfx.Pose{
		{Clip: sway, Time: -3.29},
		{Clip: flail, Time: 0.21, From: sway, FromTime: 0.7, FromWeight: 0.4},
		{Clip: sway, Time: 9.5, Once: true},
		{Clip: flail, Time: 2.87},
	}
	for _, blend := range []gfx.Blend{gfx.Opaque, gfx.Blended} {
		material := gfx.Materials.MustAdd(r.store, "paint", &gfx.Material{Blend: blend})
		crowd := gfx.Run{Mesh: ref, Material: material, Poses: poses}
		r.Runs = nil
		for i, pose := range poses {
			at := vec.Vec3{X: 1.4*float32(i) - 2.1, Z: -2 + 0.1*float32(i%2)}
			one := gfx.Run{Mesh: gfx.Meshes.MustAdd(r.store, string(rune('a'+i)), bent(mesh, pose)), Material: material}
			if i < 2 {
				matrix := vec.Compose(at, vec.AxisAngle(at, 1), vec.Vec3{X: 1, Y: 1.5, Z: 1})
				one.Instances = []gfx.Instance{{Matrix: matrix, Tint: white}}
			} else {
				one.Points = []gfx.Point{{Position: at, Scale: 1.2, Heading: random.UnitVec3(), Tint: white}}
			}
			r.Runs = append(r.Runs, one)
			crowd.Instances = append(crowd.Instances, one.Instances...)
			crowd.Points = append(crowd.Points, one.Points...)
		}
		want := r.draw()
		r.Runs = []gfx.Run{crowd}
		posed := simtest.Agreement(r.draw(), want, 3)
		r.Runs[0].Poses = nil
		if atRest := simtest.Agreement(r.draw(), want, 3); posed < 0.999 || atRest > 0.97 {
			r.Errorf("%v of the pixels agree, and %v at rest", posed, atRest)
		}
	}
	r.Runs[0].Poses = poses[:1]
	simtest.Panics(r, "1 poses for 4 objects", func() { r.draw() })
}

func pointsTurnTheirFrontsToTheirHeadings(r *rig) {
	unlit := gfx.Materials.MustAdd(r.store, "unlit", &gfx.Material{Unlit: true})
	for facing, front := range map[gfx.Facing]vec.Vec3{
		gfx.FacesDefault: {Z: -1},
		gfx.FacesMinusZ:  {Z: -1},
		gfx.FacesPlusZ:   {Z: 1},
		gfx.FacesMinusX:  {X: -1},
		gfx.FacesPlusX:   {X: 1},
	} {
		// A dot lies ahead and above, and another to the right of that.
		ahead, right := front.Add(vec.Vec3{Y: 0.5}), front.Cross(vec.Vec3{Y: 1})
		mesh := gfx.Mesh{
			Topology: gfx.Points,
			Vertices: []gfx.Vertex{{Position: ahead}, {Position: ahead.Add(right)}},
			Indices:  []uint32{0, 1},
			Facing:   facing,
		}
		points := []gfx.Point{{Position: vec.Vec3{Z: -2}, Scale: 0.5, Heading: vec.Vec3{X: 3}, Tint: white}}
		r.Runs = []gfx.Run{{Mesh: gfx.Meshes.MustAdd(r.store, "dots", &mesh), Material: unlit, Points: points}}
		r.expect(40, 28, white)
		r.expect(42, 26, white)

		r.Runs[0].Facing = gfx.FacesPlusZ
		if facing == gfx.FacesDefault {
			r.expect(24, 28, white)
		}
	}
}
