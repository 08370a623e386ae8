// Package neon is the back end for arm64.
//
// Go's assembler lacks most of NEON's arithmetic. So an instruction on vectors is written here in Arm's own syntax, in
// lower case and result first, and is encoded as a commented WORD. All else is in Go's syntax.
package neon

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/legalise"
	"github.com/skein/skein/cmd/skeinc/internal/machine"
)

const slotSize = 16

// File collects the kernels of one assembly file.
type File struct {
	text strings.Builder
	pool machine.Pool
}

// AddRule adds the vectorised function of a rule, and returns its code.
func (f *File) AddRule(name string, source *ir.Func) machine.Code {
	return f.Add(name, ir.ArgumentBytes, legalise.Func(source, legalise.Target{Lanes: 4, GoMinMax: true}))
}

// Add adds a legalised function as a kernel, and returns its code.
func (f *File) Add(name string, argumentBytes int, body *ir.Func) machine.Code {
	code := machine.Compile(body, unit{pool: &f.pool}, "neon")
	fmt.Fprintf(&f.text, "\nTEXT ·%s(SB), 0, $%d-%d\n%v\tRET\n", name, (code.Slots+1)*slotSize, argumentBytes, code)
	return code
}

// String returns the assembly.
func (f *File) String() string {
	return "#include \"textflag.h\"\n" + f.pool.String() + f.text.String()
}

// unit is the instruction set. R16, R17 and V31 are never allocated, so any sequence may use them.
type unit struct{ pool *machine.Pool }

func (unit) ClassOf(t ir.Type) machine.Class {
	if t.IsScalar() {
		return machine.General
	}
	return machine.Vector
}

// firstReserved is R16. R18 belongs to the platform, and R26 and those after it to Go.
const firstReserved, reserved = 16, 3

func (unit) Registers(c machine.Class) int {
	return [...]int{machine.General: 26 - reserved, machine.Vector: 31, machine.Mask: 0}[c]
}

// Name knows the view f, for the name that a vector has in loads and stores.
func (unit) Name(c machine.Class, number int, view string) string {
	switch {
	case c == machine.General && number >= firstReserved:
		return "R" + strconv.Itoa(number+reserved)
	case c == machine.General:
		return "R" + strconv.Itoa(number)
	case view == "f":
		return "F" + strconv.Itoa(number)
	}
	return "V" + strconv.Itoa(number)
}

func (unit) Copy(c machine.Class) string {
	if c == machine.General {
		return "MOVD {0}, {d}"
	}
	return "VMOV {0}.B16, {d}.B16"
}

func (u unit) Spill(c machine.Class, slot int) string {
	if c == machine.General {
		return "MOVD {0}, " + u.Slot(slot)
	}
	return "FMOVQ {0:f}, " + u.Slot(slot)
}

func (u unit) Reload(c machine.Class, slot int) string {
	if c == machine.General {
		return "MOVD " + u.Slot(slot) + ", {d}"
	}
	return "FMOVQ " + u.Slot(slot) + ", {d:f}"
}

// Slot leaves out the first, which holds the return address.
func (unit) Slot(slot int) string { return fmt.Sprintf("%d(RSP)", (slot+1)*slotSize) }
