// Package visibility finds what a camera can see and fills a draw list, but never draws.
//
// An entity with a position and a [Renderable] is drawn. If it has a matrix or a drawn pose,
// that places its mesh. Otherwise it is a point, which is cheaper: it faces along its
// velocity, and its mesh is scaled to its [Visibility.Radius] if it has one.
//
// A [Visibility.Model] can take the place of the Renderable. It may have several meshes, and levels of detail, which
// are chosen by the size of the entity's sphere on the screen. Meshes with a skeleton take their pose from the
// entity's [animation.Playback].
//
// Culling tests a sphere: the entity's Radius, or else its mesh's. The sphere follows the
// drawn pose, so culling agrees with what is drawn between steps. The test is conservative
// under any scale and shear: nothing with a point in view is left out.
//
// Things that move are tested with vector kernels, in parallel. Those tagged
// [Visibility.Static] go into a grid, which drops whole boxes of them.
package visibility
