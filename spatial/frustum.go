package spatial

import (
	"fmt"
	"slices"

	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/vec"
)

// Frustum is what a camera can see, as six planes. The zero value sees everything.
type Frustum struct{ planes grid.Planes }

// Perspective returns the frustum of a camera that looks along its own -Z. The field of
// view is vertical and in radians, and aspect is width over height.
func Perspective(position vec.Vec3, rotation vec.Quat, fov, aspect, near, far float32) Frustum {
	sin, cos := vec.SinCos(fov / 2)
	return newFrustum(position, rotation, vec.Vec3{X: cos, Z: -sin * aspect}.Normalize(), vec.Vec3{Y: cos, Z: -sin}, vec.Vec2{}, near, far)
}

// Orthographic is like [Perspective] for a camera whose view has a fixed height.
func Orthographic(position vec.Vec3, rotation vec.Quat, height, aspect, near, far float32) Frustum {
	return newFrustum(position, rotation, vec.Vec3{X: 1}, vec.Vec3{Y: 1}, vec.Vec2{X: aspect, Y: 1}.Scale(height/2), near, far)
}

// newFrustum takes the normals and offsets of the left and bottom planes, as the camera sees them.
func newFrustum(position vec.Vec3, rotation vec.Quat, left, bottom vec.Vec3, half vec.Vec2, near, far float32) (f Frustum) {
	normals := [6]vec.Vec3{left, {X: -left.X, Z: left.Z}, bottom, {Y: -bottom.Y, Z: bottom.Z}, {Z: -1}, {Z: 1}}
	for i, offset := range [6]float32{half.X, half.X, half.Y, half.Y, -near, far} {
		n := rotation.Normalize().Rotate(normals[i])
		f.planes[i] = [4]float32{n.X, n.Y, n.Z, offset - n.Dot(position)}
	}
	return f
}

// Sees reports whether a sphere is not wholly outside any plane. That is true of every
// sphere in view, and of a few just beyond a corner. A NaN makes it false.
func (f *Frustum) Sees(center vec.Vec3, radius float32) bool {
	return f.planes.Touch(center.X, center.Y, center.Z, radius)
}

const cullBlock = 2048

var counting = func() (ids [cullBlock]int32) {
	for i := range ids {
		ids[i] = int32(i)
	}
	return ids
}()

// Cull appends to visible, in ascending order, the indices of the spheres that f sees.
func (f *Frustum) Cull(visible []int32, centers vec.Vec3s, radii []float32) []int32 {
	n := len(radii)
	if len(centers.X) != n || len(centers.Y) != n || len(centers.Z) != n {
		panic(fmt.Sprintf("spatial: Cull got %d radii for columns of %d, %d and %d; give them one length", n, len(centers.X), len(centers.Y), len(centers.Z)))
	}
	whole := n &^ (grid.Lanes - 1)
	for lo := 0; lo < whole; lo += cullBlock {
		points := grid.Points{centers.X[lo:], centers.Y[lo:], centers.Z[lo:]}
		block := grid.Tile{Points: points, IDs: counting[:], Radii: radii[lo:]}
		run := grid.Run{Hi: uint32(min(cullBlock, whole-lo))}
		visible = slices.Grow(visible, int(run.Hi)+grid.Lanes)
		seen := grid.Cull(visible[len(visible):cap(visible)], &block, run, int32(lo), &f.planes)
		visible = visible[:len(visible)+seen]
	}
	for i := whole; i < n; i++ {
		if f.Sees(centers.At(i), radii[i]) {
			visible = append(visible, int32(i))
		}
	}
	return visible
}
