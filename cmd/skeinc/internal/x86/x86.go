// Package x86 is the back end for AVX2 and AVX-512.
//
// The two share their arithmetic. They differ in where a condition lives: AVX2 keeps it in a vector, and AVX-512 in a
// mask register, under which most instructions can run. Operands are in the order of Go's assembler, result last.
package x86

import (
	"fmt"
	"strconv"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

// slotSize is the bytes of a spill slot. The slots begin at R14, which is aligned to it.
const slotSize = 64

// BP holds the frame pointer, which profilers follow.
var generalRegisters = []string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R15"}

// A unit is one of the two instruction sets.
type unit struct {
	wide bool // it is AVX-512
	pool *machine.Pool
}

func (u unit) ClassOf(t ir.Type) machine.Class {
	switch {
	case t.IsScalar():
		return machine.General
	case t.IsMask() && u.wide:
		return machine.Mask
	}
	return machine.Vector
}

func (u unit) Registers(c machine.Class) int {
	switch {
	case c == machine.General:
		return len(generalRegisters)
	case c == machine.Mask:
		return 7 // K0 cannot mask
	case u.wide:
		return 32
	}
	return 16
}

// Name knows the views x and y, for the low 128 and 256 bits of a vector, and h, for its lower half.
func (u unit) Name(c machine.Class, number int, view string) string {
	switch {
	case c == machine.General:
		return generalRegisters[number]
	case c == machine.Mask:
		return "K" + strconv.Itoa(number+1)
	case view == "x", view == "h" && !u.wide:
		return "X" + strconv.Itoa(number)
	case view == "y", view == "h", !u.wide:
		return "Y" + strconv.Itoa(number)
	}
	return "Z" + strconv.Itoa(number)
}

var moves = [...]string{machine.General: "MOVQ", machine.Vector: "VMOVAPS", machine.Mask: "KMOVW"}

func (unit) Copy(c machine.Class) string { return moves[c] + " {0}, {d}" }

func (u unit) Spill(c machine.Class, slot int) string { return moves[c] + " {0}, " + u.Slot(slot) }

func (u unit) Reload(c machine.Class, slot int) string {
	return moves[c] + " " + u.Slot(slot) + ", {d}"
}

func (unit) Slot(slot int) string { return fmt.Sprintf("%d(R14)", slot*slotSize) }

func (unit) Encode(line string) string { return line }

// choose returns the first for AVX-512, and the second for AVX2.
func (u unit) choose(wide, narrow string) string {
	if u.wide {
		return wide
	}
	return narrow
}
