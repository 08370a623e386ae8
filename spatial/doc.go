// Package spatial finds the points near a place, or near each other, with an index that is
// rebuilt in parallel from plain slices.
//
// The index adapts to the density of the points everywhere, so it needs no bounds and no cell
// size. A query costs about what it finds, whether the points are one cloud, far clusters or
// a line, and memory follows their number and not the size of the world. A world can be flat
// or 3D, and each axis can be open or periodic.
//
// # Index by task
//
//   - Build: [NewGrid], [Grid.Build], [Grid.BuildSpheres], [Grid.SetLayers].
//   - Ask about one place: [Grid.Within], [Grid.InBox], [Grid.Nearest], and with a [Filter]
//     [Grid.Find] and [Grid.Closest].
//   - Ask about every point, in parallel: [Grid.EachBlock], and [Grid.Search] for the nearest, for
//     a radius each, for spheres, or among another set.
//   - Cull spheres: [Frustum.Cull], and faster still [Grid.Cull].
//
// # Exactness
//
// Answers are what comparing every pair in float32 would give. The offset from one point to
// another is their difference, taken across the seam of a periodic axis if that is shorter;
// its squared length is [vec.Vec3.LengthSquared]; and a point is within a radius if that is less
// than the radius squared. The order of the answers depends on the points alone, never on the
// workers or the processor.
package spatial
