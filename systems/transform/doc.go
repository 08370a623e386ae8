// Package transform says where entities are, and where to draw them.
//
// [Motion] is the one position and the one velocity that flocking, steering, physics and
// culling all share, and the module [Moving] integrates them. Everything else is opt-in,
// so that a boid stays small: the components of [Poses] give an entity a rotation, a
// scale, a parent, a world matrix, or a pose that is blended between steps for drawing.
// The module [Placing] keeps those up to date. Poses.Children finds the children of a parent without a scan.
//
// [Confine] keeps entities in a [Box], by wrapping or reflecting them at its sides.
package transform
