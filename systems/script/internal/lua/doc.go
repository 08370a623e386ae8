// Package lua runs the part of Lua 5.1 that scripts are offered, with the same results on every machine.
//
// gopher-lua parses the text. Its compiler and virtual machine are not used: they get multiple assignment, upvalues
// and numbers wrong, and cannot count memory. [Compile] turns each node of the syntax tree into a Go closure instead:
//
//	text ──▶ syntax tree ──▶ Program ──▶ State.Run
//	      gopher-lua     compile.go    state.go, call.go
//
// A Program never changes, so any number of States may run it at once. Each State has one stack of values:
//
//	… │ function │ arguments, if it takes ... │ parameters, locals │ temporaries │
//	                                          ▲ base                             ▲ len(stack)
//
// A caller pushes a function and its arguments, and the call replaces them with its results. A Lua error is a Go
// panic, which pcall, [State.Call] and [State.Run] recover.
//
// Nothing that a program can see depends on an address, on the order of a Go map, on the CPU or on Go's collector.
// That includes the point at which it runs out of instructions or of memory.
package lua
