// Package compiled runs the rules that skeinc has compiled, on the entities of a world.
//
// For a rule named bounce, skeinc writes two functions. addBounce adds it to a schedule as a system of its own.
// newBounce returns a [Pass], for [Add] to put in one system with others, or for your own system to run. The rest of
// this package is for those functions. See package rule and docs/rules.md.
//
// A kernel wants each number of each component in an array of its own, a column. A pass finds or makes those:
//
//	a number in a Split component     [x x x x]          is used where it lies
//	one in a struct of a column       [x y x y x y x y]  is copied out and back, a chunk at a time
//	any, for a rule with neighbours                      is copied out in the index's order before the pass,
//	                                                     and back after each block
package compiled
