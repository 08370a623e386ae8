// Package script runs systems that are written in Lua 5.1.
//
// A script is a .lua asset that returns a table, which declares its access and holds its
// functions. docs/scripts.md lists all that it can use.
//
//	return {
//	  writes = {"velocity"},
//	  each = function(e, dt) e.velocity.y = e.velocity.y - 9.8 * dt end,
//	}
//
// The whole file runs again at the top of each step, so nothing but components carries over
// and snapshots hold all state. It has no files, no clock and no operating system. A call is
// stopped after 10 million instructions, or once the script holds over 256 MiB. Scripts are the
// only systems that allocate.
package script
