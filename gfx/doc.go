// Package gfx is the plain data that stands between a simulation and a renderer: meshes,
// textures, materials, lights, cameras, and the [DrawList] of one frame. It draws nothing.
//
// A [Skeleton] animates a mesh. A [Model] is several meshes that one entity draws, with their levels of detail.
//
// Light is computed on linear values, which is what a [Color] holds. Whatever has eight
// bits a channel, such as a texture, a tint or a colour on the [Canvas], is sRGB.
package gfx
