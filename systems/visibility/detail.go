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

// addLevels adds to each of groups how many of the levels its row is small enough for.
func (g *gauge) addLevels(groups, rows []int32, balls *spheres, levels []gfx.Level) {
	x, y, z, radii := balls.centers.X, balls.centers.Y, balls.centers.Z, balls.radii
	groups = groups[:len(rows)]
	for _, level := range levels {
		// The test is radius × pixels < Below × distance, squared so that it needs no root and no division.
		limit := level.Below / g.pixels
		limit *= limit
		for i, row := range rows {
			distance2 := float32(1)
			if g.perspective {
				dx, dy, dz := x[row]-g.eye.X, y[row]-g.eye.Y, z[row]-g.eye.Z
				distance2 = dx*dx + dy*dy + dz*dz
			}
			var small int32
			if radii[row]*radii[row] < limit*distance2 {
				small = 1
			}
			groups[i] += small
		}
	}
}
