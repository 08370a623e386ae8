// Package front translates a rule from Go's SSA form into a kernel in the compiler's own.
//
// It is an abstract interpreter: it runs the function once, with symbols in place of data. Numbers become values of
// package ir, and everything else is resolved on the way, so none of it is left at run time:
//
//	a call, also of a closure      is inlined
//	a struct or an array           is a record of its numbers
//	a local variable               is a tree of slots, with an ir.Var for each number
//	a pointer to one               is the slot itself
//	a pointer into the settings    is a base and an offset, and is only ever read through
//	near.All()                     is a loop over the candidates of the index
//
// Around the rule goes the loop over rows, which loads its arguments and stores what it has written.
package front
