// Package ir is the compiler's intermediate representation: a control flow graph in static single
// assignment (SSA) form that knows no target.
//
// One form serves every stage. A value of a lane type, such as [F32], stands for one number for each
// entity at hand, and a value of a scalar type, such as [Word], for one in all:
//
//	from the front end            after package vectorise
//
//	b0: x = Load …                b0: x = Load …
//	    c = Less x, 0                 c = Less x, 0
//	    branch c, b1, b2              y = Neg x
//	b1: y = Neg x                     z = Select c, y, x
//	b2: z = Phi x, y                  Store …, z
//	    Store …, z
//
// The left is right for one lane, and is what the Go twin is written from. The right branches only on a
// [Flag], so it is right for any number of lanes.
//
// A [Builder] makes a function. It folds constants, shares common subexpressions and turns variables into
// SSA as it goes, so a pass is mostly a copy from one function to the next: see [Rewrite].
package ir
