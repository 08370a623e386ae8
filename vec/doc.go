// Package vec is float32 maths that gives the same bits on every target:
// vectors, rotations, affine transforms, elementary functions and keyed random
// numbers for single values, and vector kernels over whole columns.
//
// # Why not package math
//
// On arm64, and on amd64 with GOAMD64=v3, Go may fuse a*b + c into one
// instruction that rounds once instead of twice, even through temporaries and
// inlined calls. [math.Sin] and [math.Exp] differ between targets as well, and
// a simulation soon magnifies a difference in the last bit. Nothing in this
// package is fused, and no result fuses with what the caller does next.
//
// Your own arithmetic needs the same care. Wrap each product that can reach an
// addition or a subtraction in a conversion, which Go never fuses across:
//
//	x += float32(speed * dt)
//
// The one exception to "the same bits" is the sign and payload of a NaN that
// comes out of plain arithmetic, which the processor chooses.
//
// # Conventions
//
// Coordinates are right-handed, with +Y up and -Z forward, as in glTF cameras
// and OpenGL. Angles are in radians. a.Mul(b) applies b first, then a.
//
// A type whose name ends in s, such as [Vec3s], is the column mirror of the
// type without it: one slice for each field.
package vec
