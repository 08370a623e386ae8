// Package render draws a [gfx.DrawList]. It knows no graphics API and no entities.
//
// A frame has these passes. Opaque objects take one instanced draw for each pair of mesh and
// material, sorted by shader, material and mesh. Blended ones follow from back to front, and
// then additive ones. That is done in linear light at four samples a pixel. Bloom, vignette
// and tone mapping turn it into sRGB, and the canvas goes on top.
//
// An App draws by itself; this package is for pictures of a list of one's own.
package render
