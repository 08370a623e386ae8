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

// Crosses returns a bit for each lane of a node whose box, if it were filled with spheres of
// the lane's radius, would hold one that touches the planes' region.
//
// It repeats the arithmetic of [Planes.Touch] at the corner that is furthest inside each plane.
// That is monotonic, so no margin for rounding is needed. A sum that overflows counts as touching.
func (p *Planes) Crosses(node *Node, radii *[Lanes]float32) (crossed uint32) {
	if set := kernel.Active(); set != kernel.Go {
		return uint32(cullNode(set, node, radii, p)) ^ (1<<Lanes - 1)
	}
	for lane, radius := range radii {
		outside := false
		for i := range p {
			var terms [3]float32
			for axis := range terms {
				terms[axis] = max(float32(node.Lo[axis][lane]*p[i][axis]), float32(node.Hi[axis][lane]*p[i][axis]))
			}
			outside = outside || ((terms[0]+terms[1])+terms[2])+p[i][3] < -radius
		}
		crossed |= uint32(One(!outside)) << lane
	}
	return crossed
}

// Cull writes offset plus the id of each sphere of a run that touches the planes' region to
// dst, and returns how many there are. The run must not be empty, and there must be room
// for it. The spheres need no spare elements if its length is a multiple of [Lanes].
func Cull(dst []int32, src *Tile, run Run, offset int32, planes *Planes) (n int) {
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
