package spatial_test

import (
	"math"
	"slices"
	"testing"

	"github.com/skein/skein/internal/kernel/kerneltest"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

func TestFrustumSeesThePointsThatProjectInsideIt(t *testing.T) {
	r := vec.NewRand(3, 0, 0, 0)
	for i := range 20_000 {
		eye, turn, local := r.UnitVec3().Scale(9), vec.AxisAngle(r.UnitVec3(), r.Range(0, 6)), uniform(-12, 12)(&r)
		f, half := spatial.Orthographic(eye, turn, 6, 2, 1, 10), float32(3)
		if i%2 == 0 {
			f, half = spatial.Perspective(eye, turn, 1, 2, 1, 10), -local.Z*float32(math.Tan(0.5))
		}
		depth := min(half-vec.Abs(local.Y), 2*half-vec.Abs(local.X), -local.Z-1, 10+local.Z)
		if p := turn.Rotate(local).Add(eye); vec.Abs(depth) > 1e-4 && f.Sees(p, 0) != (depth > 0) || !f.Sees(p, 2*vec.Abs(depth)+1e-3) {
			t.Fatalf("case %d: the point at %v before the camera is misjudged", i, local)
		}
	}
}

func TestCullingEqualsTestingEachSphere(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		r := vec.NewRand(4, 0, 0, 0)
		for _, n := range []int{0, 5, 2049, 30_011} {
			centers, radii := scatter(n, 40), make([]float32, n)
			for i := range radii {
				if radii[i] = r.Range(0, 0.5); i%1000 == 3 {
					radii[i], centers.X[i] = []float32{30, float32(math.NaN()), -1}[i%3], centers.X[i]*50-1000
				}
			}
			grid := spatial.NewGrid(spatial.Config{CellSize: float32(n % 2 * 6)})
			if err := grid.BuildSpheres(nil, centers, radii); err != nil {
				t.Fatal(err)
			}
			frusta := []spatial.Frustum{{}, spatial.Orthographic(cube(20), vec.IdentityQuat(), 20, 1.5, -9, 9)}
			for range 12 {
				frusta = append(frusta, spatial.Perspective(uniform(-10, 50)(&r), vec.AxisAngle(r.UnitVec3(), r.Range(0, 6)), r.Range(0.2, 3), 1.7, 0.1, r.Range(5, 90)))
			}
			for k, f := range frusta {
				var want []int32
				for i := range radii {
					if f.Sees(centers.At(i), radii[i]) {
						want = append(want, int32(i))
					}
				}
				plain, gridded := f.Cull(nil, centers, radii), slices.Sorted(slices.Values(grid.Cull(nil, &f)))
				if !slices.Equal(plain, want) || !slices.Equal(gridded, want) {
					t.Fatalf("frustum %d sees %d of %d spheres, but Cull gave %d and the grid %d", k, len(want), n, len(plain), len(gridded))
				}
			}
		}
	})
}
