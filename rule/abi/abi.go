// Package abi is what the code that skeinc generates relies on. It is public only because that code lies in users'
// modules. Do not use it by hand: write a rule as package rule describes, and let skeinc do the rest.
//
// Kernels reach the fields of these structs by their offsets, and output from one release must run with every later
// one. So fields are only ever added, at the end.
package abi

import (
	"fmt"
	"unsafe"

	"github.com/skein/skein/internal/kernel"
)

// Version is that of the output which this release's skeinc writes.
const Version = 1

// A Kernel runs a rule for the rows from lo up to hi, and returns the first that it has not done.
//
// A vector kernel takes as many rows at a time as it has lanes. It stops before a rest that fills no vector, before a
// vector that takes a rare path, and when it has run for long. A twin stops only at a fault. With a [Search], lo and hi
// must be where groups begin.
type Kernel func(lanes int, frame *Frame, lo, hi int) (stop int)

// Program is a compiled rule.
type Program struct {
	Version int
	Name    string
	Twin    Kernel
	Vector  Kernel // nil in a build without assembly
	Columns []Column
	HasEnv  bool
	Own     int              // how many arguments belong to the entity; the rest belong to its neighbours
	Globals []unsafe.Pointer // the package's variables that it reads
	Sources []Source
	Cost    int // the instructions in the hottest loop of its kernel for AVX2

	check sourceCheck
}

// Column is one number of an argument, which a kernel finds in an array with an element for each row.
type Column struct {
	Argument     int
	Offset, Size uintptr // in bytes, within the argument's type
	Read, Write  bool
}

// Frame is the memory that a kernel works on.
type Frame struct {
	Env     unsafe.Pointer
	Step    unsafe.Pointer  // to a rule.Step
	Globals *unsafe.Pointer // the first of Program.Globals
	Columns *unsafe.Pointer // the first of an address for each of Program.Columns

	// For a rule with neighbours, each of its groups takes GroupLanes rows, of which the last may be empty.
	Search *Search

	Fault string // why the twin stopped: the file, the line and the cause
}

// Run runs the rule for n rows. If it fails for one, Run returns that row, and the frame has the fault.
func (p *Program) Run(frame *Frame, n int) (row int, ok bool) {
	lanes := kernel.Active().Lanes()
	if lanes == 1 || p.Vector == nil {
		row = p.Twin(1, frame, 0, n)
		return row, row == n
	}
	unit := lanes // the rows that the twin takes over at a time
	if frame.Search != nil {
		unit = GroupLanes // the results go to a buffer, so a part of a group may be done twice
	}
	for row < n {
		if n-row >= unit {
			stop := p.Vector(lanes, frame, row, min(row+kernel.MaxSpan, n)) &^ (unit - 1)
			if stop > row {
				row = stop
				continue
			}
		}
		end := min(row+unit, n)
		row = p.Twin(1, frame, row, end)
		if row < end {
			return row, false
		}
	}
	return n, true
}

// RunSlices runs the rule on slices, whose lengths and columns are given. It panics as the rule's function would.
func (p *Program) RunSlices(env, step unsafe.Pointer, lengths []int, columns []unsafe.Pointer) {
	if err := p.Check(); err != nil {
		panic(err)
	}
	for _, n := range lengths {
		if n != lengths[0] {
			panic(fmt.Sprintf("rule %s: its slices have %d and %d elements; give them one length",
				p.Name, lengths[0], n))
		}
	}
	frame := Frame{Env: env, Step: step, Globals: unsafe.SliceData(p.Globals), Columns: unsafe.SliceData(columns)}
	hidden := noEscape(&frame)
	if row, ok := p.Run(hidden, lengths[0]); !ok {
		panic(fmt.Sprintf("rule %s, for element %d: %s", p.Name, row, hidden.Fault))
	}
}

// noEscape keeps a frame and all that it points to on the stack, though it goes through a function value. That is
// sound because no kernel keeps a pointer, and because the address is a number only where the stack cannot move.
// If it were inlined, the caller could hold it as a number across calls.
//
//go:noinline
//go:nosplit
//go:nocheckptr
func noEscape(frame *Frame) *Frame {
	address := uintptr(unsafe.Pointer(frame))
	return *(**Frame)(unsafe.Pointer(&address))
}
