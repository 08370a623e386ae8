package visibility

import (
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// A gauge chooses levels of detail, by how large spheres are on the screen.
//
// It goes by the distance from the eye and not by depth, so that turning the camera changes no level.
type gauge struct {
	eye         vec.Vec3
	perspective bool
	pixels      float32 // across a sphere of radius 1, which with perspective is at a distance of 1
}

// newGauge returns the gauge of a view that is so many pixels high.
func newGauge(view gfx.View, height int) gauge {
	if view.Camera.Projection != gfx.Perspective {
		return gauge{pixels: 2 * float32(height) / view.Camera.Height}
	}
	sin, cos := vec.SinCos(view.Camera.FOV / 2)
	return gauge{eye: view.Position, perspective: true, pixels: float32(height) * cos / sin}
}

// partition moves the rows that are at least so many pixels across to the front, and returns how many they are. Both
// sorts keep their order. Spare must have room for all the rows.
func (g *gauge) partition(rows, spare []int32, balls *spheres, pixels float32) (large int) {
	// The test is radius × g.pixels < pixels × distance, squared so that it needs no root and no division.
	limit := pixels / g.pixels
	limit *= limit
	perDistance2, fixed := limit, float32(0)
	if !g.perspective {
		perDistance2, fixed = 0, limit
	}
	eye, radii := g.eye, balls.radii
	x, y, z := balls.centers.X[:len(radii)], balls.centers.Y[:len(radii)], balls.centers.Z[:len(radii)]

	// Each row is written to both lists, and only one of them advances, so there is no branch to mispredict.
	for i, row := range rows {
		dx, dy, dz := x[row]-eye.X, y[row]-eye.Y, z[row]-eye.Z
		rows[large] = row
		spare[i-large] = row
		isLarge := 1
		if radii[row]*radii[row] < fixed+perDistance2*(dx*dx+dy*dy+dz*dz) {
			isLarge = 0
		}
		large += isLarge
	}
	copy(rows[large:], spare)
	return large
}
