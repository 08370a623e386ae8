// Package visibility finds what a camera can see, and never draws.
//
// An entity can be seen if it has a position and a [Visibility.Radius]. Its sphere follows
// its drawn pose if it has one, and otherwise its matrix or its position, so culling agrees
// with what is drawn between steps. The test is conservative under any scale and shear:
// nothing with a point in view is left out.
//
// Things that move are tested with vector kernels, in parallel. Those tagged
// [Visibility.Static] go into a grid, which takes or drops whole cells.
package visibility
