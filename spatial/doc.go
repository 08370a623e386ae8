// Package spatial finds the points near a place, or near each other, with a uniform
// grid that is rebuilt in parallel from plain slices.
//
// A [Frustum] culls spheres with vector kernels, and faster still those in a grid.
//
// A world can be flat or 3D, and each axis can be open or periodic. The grid fits
// itself to where the points are, so it needs no bounds, and its memory follows the
// number of points and not the size of the world.
//
// Answers are exact: they are what comparing every pair in float32 would give. The
// offset from one point to another is their difference, taken across the seam of a
// periodic axis if that is shorter; its squared length is [vec.Vec3.LengthSquared];
// and a point is within a radius if that is less than the radius squared. The order of
// the answers depends on the points alone, never on the workers or the processor.
package spatial
