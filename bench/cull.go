package bench

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

// The spheres fill a cube of this side, and the camera looks into it aslant from one face.
const cullSide = 630

var eye, gaze, up = vec.Vec3{X: 250, Y: 280, Z: cullSide}, vec.Vec3{X: 0.25, Y: 0.1, Z: -1}, vec.Vec3{Y: 1}

func scatterSpheres(n int) (centers vec.Vec3s, radii []float32) {
	random := vec.NewRand(1, 0, 0, 0)
	centers, radii = vec.Vec3s{X: make([]float32, n), Y: make([]float32, n), Z: make([]float32, n)}, make([]float32, n)
	for i := range radii {
		centers.Set(i, vec.Vec3{X: random.Float32(), Y: random.Float32(), Z: random.Float32()}.Scale(cullSide))
		radii[i] = random.Range(0.5, 1.5)
	}
	return centers, radii
}

func seenShare(visible []int32, n int, want float64) error {
	return agree("whether the share in view is as stated", math.Abs(float64(len(visible))/float64(n)/want-1) < 0.15, true)
}

func cullDuel(*rig) duel {
	const n, fov, aspect, near, far = 512_000, math.Pi / 3, 16.0 / 9, 1, 440
	centers, radii := scatterSpheres(n)
	frustum := spatial.Perspective(eye, vec.LookAlong(gaze, up), fov, aspect, near, far)

	type sphere struct{ x, y, z, radius float32 }
	spheres := make([]sphere, n)
	for i := range spheres {
		spheres[i] = sphere{centers.X[i], centers.Y[i], centers.Z[i], radii[i]}
	}
	target := eye.Add(gaze.Scale(far))
	clip := mgl32.Perspective(fov, aspect, near, far).Mul4(mgl32.LookAt(eye.X, eye.Y, eye.Z, target.X, target.Y, target.Z, up.X, up.Y, up.Z))
	var planes [6]mgl32.Vec4
	for i := range planes {
		plane := clip.Row(3).Add(clip.Row(i / 2).Mul(float32(1 - i%2*2)))
		planes[i] = plane.Mul(1 / plane.Vec3().Len())
	}

	var ours, theirs []int32
	return duel{items: n, ours: side{run: func() { ours = frustum.Cull(ours[:0], centers, radii) }}, baseline: side{run: func() {
		visible := theirs[:0]
	next:
		for i := range spheres {
			s := &spheres[i]
			for k := range planes {
				if p := &planes[k]; p[0]*s.x+p[1]*s.y+p[2]*s.z+p[3] < -s.radius {
					continue next
				}
			}
			visible = append(visible, int32(i))
		}
		theirs = visible
	}}, check: func() error {
		// The two derive their planes differently, so spheres that graze one may differ.
		missed := slices.DeleteFunc(theirs, func(i int32) bool { _, ok := slices.BinarySearch(ours, i); return ok })
		return cmp.Or(agree("the lists' agreement", len(missed) < 50 && len(ours)-len(theirs) < 50, true), seenShare(ours, n, 0.25))
	}}
}

func cullGridDuel(r *rig) duel {
	const n = 1_000_000
	centers, radii := scatterSpheres(n)
	frustum := spatial.Perspective(eye, vec.LookAlong(gaze, up), math.Pi/3, 16.0/9, 1, 183)
	grid := spatial.NewGrid(spatial.Config{})
	r.must(grid.BuildSpheres(nil, centers, radii))
	var ours, theirs []int32
	return duel{
		items: n, ours: side{run: func() { ours = grid.Cull(ours[:0], &frustum) }},
		baseline: side{run: func() { theirs = frustum.Cull(theirs[:0], centers, radii) }},
		check: func() error {
			slices.Sort(ours)
			return cmp.Or(agree("the lists' agreement", slices.Equal(ours, theirs), true), seenShare(ours, n, 0.02))
		},
	}
}
