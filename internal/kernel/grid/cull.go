package grid

import "github.com/skein/skein/internal/kernel"

// Planes bound a convex region. Each is a unit normal that points inside, and an offset.
type Planes [6][4]float32

// Touch reports whether a sphere is not wholly outside any plane. A NaN makes it false.
func (p *Planes) Touch(x, y, z, radius float32) bool {
	for i := range p {
		plane := &p[i]
		if inside := ((float32(x*plane[0])+float32(y*plane[1]))+float32(z*plane[2]))+plane[3] >= -radius; !inside {
			return false
		}
	}
	return true
}

// Spheres is a tile whose points have radii.
type Spheres struct {
	Tile
	Radii []float32
}

// Cull writes offset plus the id of each sphere of a run that touches the planes' region to
// dst, and returns how many there are. The run must not be empty, and there must be room
// for it. The spheres need no spare elements if its length is a multiple of [Lanes].
func Cull(dst []int32, src *Spheres, run Run, offset int32, planes *Planes) (n int) {
	if set := kernel.Active(); set != kernel.Go {
		return cull(set, dst, src, int(run.Lo), int(run.Hi), offset, planes)
	}
	for i := run.Lo; i < run.Hi; i++ {
		if planes.Touch(src.Points[0][i], src.Points[1][i], src.Points[2][i], src.Radii[i]) {
			dst[n] = src.IDs[i] + offset
			n++
		}
	}
	return n
}
