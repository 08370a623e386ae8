// Package machine is the part of a back end that all targets share: it allocates registers and lays out the code.
//
// A target turns each value into instructions on virtual registers. An instruction is a line or a few of assembly
// with holes, so nothing here needs to know what it does:
//
//	v7 = Add v5 v6    =>    "VADDPS {1}, {0}, {d}"    =>    VADDPS Y3, Y1, Y1
//	                        In: r5, r6   Out: r7            or, if r6 is spilled, VADDPS 64(R14), Y1, Y1
//
// The hole {d} is the result, {0} to {9} are the inputs, and {t} and {u} are temporaries. A letter after a colon,
// as in {0:x}, asks the target for another name of the same register.
package machine

import "github.com/skein/skein/cmd/skeinc/internal/ir"

// Class is a kind of register.
type Class uint8

// The classes.
const (
	General Class = iota
	Vector
	Mask
)

// Reg is a virtual register.
type Reg struct {
	Class Class

	id      int
	live    ranges
	merged  *Reg // that it was coalesced into
	brief   bool // it lives for one instruction, so spilling it would gain nothing
	spilled bool
	number  int // of its physical register, or if it is spilled of its slot
}

// Instr is an instruction, or a short sequence that counts as one.
type Instr struct {
	Text  string // lines with holes
	Out   *Reg
	In    []*Reg
	Temps []*Reg

	// Early says that Out is written before the last input is read, so it cannot share a register with one.
	Early bool

	// Memory is the input that may be a spill slot in place of a register, if any may.
	Memory *Reg

	isCopy  bool
	isSpill bool // or a reload
	pos     ir.Pos
}

// Test is how a target branches on a flag: an instruction, and the jumps that are taken if it holds and if not.
type Test struct {
	Instr
	Yes, No string
}

// Target is an instruction set.
type Target interface {
	// ClassOf returns where values of a type live.
	ClassOf(t ir.Type) Class

	// Registers returns how many of a class can be allocated.
	Registers(c Class) int

	// Select emits the instructions for a value, other than a phi, a flag, a change of type alone, or a Leave.
	Select(s *Selector, v *ir.Value)

	// Test returns the test of a flag.
	Test(s *Selector, flag *ir.Value) Test

	// Copy, Spill and Reload return the text that moves {0} to {d}, {0} to a slot, and a slot to {d}.
	Copy(c Class) string
	Spill(c Class, slot int) string
	Reload(c Class, slot int) string

	// Name returns the name of a physical register. The view is the letter in the hole, or empty.
	Name(c Class, number int, view string) string

	// Slot returns the operand for a spill slot.
	Slot(slot int) string

	// Encode turns a line whose holes are filled into Go's assembly.
	Encode(line string) string
}

// A block is a basic block of instructions. With two successors, its last instruction is a test.
type block struct {
	instrs    []*Instr
	succs     []*block
	yes, no   string // see Test
	frequency float64
	inner     bool // it heads a loop that holds no other
	detour    bool // see [ir.Block.IsDetour]
	index     int
}

// A function is code on virtual registers.
type function struct {
	target Target
	label  string // begins each of its labels
	blocks []*block
	regs   []*Reg
	slots  int
}

func (f *function) newReg(c Class) *Reg {
	r := &Reg{Class: c, id: len(f.regs)}
	f.regs = append(f.regs, r)
	return r
}

func (f *function) newCopy(to, from *Reg, pos ir.Pos) *Instr {
	return &Instr{Text: f.target.Copy(to.Class), Out: to, In: []*Reg{from}, isCopy: true, pos: pos}
}

// Line is a line of assembly.
type Line struct {
	Text      string
	Pos       ir.Pos
	Label     bool
	Spill     bool    // it reads or writes a spill slot
	Frequency float64 // see [ir.Block.Frequency]
}

// Code is the body of a kernel. It ends at its last line, which the caller follows with a return.
type Code struct {
	Lines []Line
	Slots int // spill slots, each the size of a vector
}

// Compile returns the code for a legalised function. All its labels begin with the given one.
func Compile(source *ir.Func, target Target, label string) Code {
	f := &function{target: target, label: label}
	f.selectInstructions(source)
	f.allocate()
	return Code{Lines: f.layOut(), Slots: f.slots}
}
