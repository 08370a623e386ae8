package ir

import (
	"fmt"
	"math"
	"strings"
)

// Type is the type of a [Value].
type Type uint8

// Void is the type of an effect. Those from Bool to HalfBool are the lane types, where narrower integers are held in
// an I32 or a U32, extended by their own sign. The rest are the scalar types.
const (
	Void Type = iota

	Bool
	I32
	U32
	I64
	U64
	F32
	F64      // after package legalise, half of the lanes, which fill one register
	HalfBool // after package legalise, the result of comparing two such halves

	Word // a signed integer of 64 bits
	Ptr
	Flag // a condition, which is worked out afresh at each use and so never goes through a Phi
)

func (t Type) String() string {
	return [...]string{"void", "bool", "i32", "u32", "i64", "u64", "f32", "f64", "halfbool", "word", "ptr", "flag"}[t]
}

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// IsInt reports whether t is an integer, of lanes or not.
func (t Type) IsInt() bool { return t >= I32 && t <= U64 || t == Word }

// IsSigned reports whether t is a signed integer.
func (t Type) IsSigned() bool { return t == I32 || t == I64 || t == Word }

// IsMask reports whether t is a condition for each lane.
func (t Type) IsMask() bool { return t == Bool || t == HalfBool }

// IsScalar reports whether a value of type t is one for all lanes.
func (t Type) IsScalar() bool { return t >= Word }

// Bits returns the width of a number of type t, or 1 for a condition.
func (t Type) Bits() uint64 {
	switch t {
	case Bool, HalfBool, Flag:
		return 1
	case I32, U32, F32:
		return 32
	}
	return 64
}

// Ones returns the bits of the value of type t in which all are set.
func (t Type) Ones() uint64 { return math.MaxUint64 >> (64 - t.Bits()) }

// Pos is a line of the user's source. The file has no folder, so that output is the same in any.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Aux is the part of an operation that is known at compile time. Each [Op] says what it uses.
type Aux struct {
	Bits   uint64
	Offset int // in bytes, added to an address
	Scale  int // the bytes that one step of an index covers
	Size   int // the bytes of an element in memory
	Text   string
}

// Value is an operation and its result.
type Value struct {
	ID   int // from 0, and below Func.Values
	Op   Op
	Type Type
	Args []*Value
	Aux
	Pos   Pos
	Block *Block
}

// Is reports whether v is the constant with the given bits.
func (v *Value) Is(bits uint64) bool { return v.Op == Const && v.Bits == bits }

// IsOnes reports whether v is a constant with every bit set: true, or -1.
func (v *Value) IsOnes() bool { return v.Is(v.Type.Ones()) }

// Int returns the value of an integer constant.
func (v *Value) Int() int64 {
	if v.Type == I32 {
		return int64(int32(v.Bits))
	}
	return int64(v.Bits)
}

// Float returns the value of a floating-point constant.
func (v *Value) Float() float64 {
	if v.Type == F32 {
		return float64(math.Float32frombits(uint32(v.Bits)))
	}
	return math.Float64frombits(v.Bits)
}

// Block is a basic block. With two successors it goes to the first if Cond holds. With none it returns.
type Block struct {
	Index        int      // in Func.Blocks
	Phis         []*Value // each has an argument for each of Preds
	Values       []*Value
	Cond         *Value
	Preds, Succs []*Block
	Idom         *Block // the immediate dominator; nil for the entry
	Loop         *Loop  // the innermost that holds it, or nil
	Cold         bool   // it seldom runs, or the loop that it heads does, and so has the last claim on registers

	depth     int // in the dominator tree
	variables map[*Var]*Value
}

// Func is a kernel.
type Func struct {
	// Blocks has the entry first. An edge to an earlier block, or to the same one, is the back edge of a loop.
	Blocks []*Block
	Values int // one more than the greatest ID
}

// All yields the phis and other values of every block, in order.
func (f *Func) All(yield func(*Value) bool) {
	for _, block := range f.Blocks {
		for _, values := range [][]*Value{block.Phis, block.Values} {
			for _, v := range values {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Rematerialise returns a copy of a value without arguments, at the end of a block.
func (f *Func) Rematerialise(v *Value, in *Block) *Value {
	duplicate := *v
	duplicate.ID = f.Values
	duplicate.Block = in
	f.Values++
	in.Values = append(in.Values, &duplicate)
	return &duplicate
}

// Uses returns how many times each value is used, by ID.
func (f *Func) Uses() []int {
	uses := make([]int, f.Values)
	for v := range f.All {
		for _, arg := range v.Args {
			uses[arg.ID]++
		}
	}
	for _, block := range f.Blocks {
		if block.Cond != nil {
			uses[block.Cond.ID]++
		}
	}
	return uses
}

func (v *Value) String() string {
	text := fmt.Sprintf("v%d %v = %v", v.ID, v.Type, v.Op)
	for _, arg := range v.Args {
		text += fmt.Sprintf(" v%d", arg.ID)
	}
	if v.Aux != (Aux{}) {
		text += fmt.Sprintf(" %x", v.Aux)
	}
	return text
}

// String lists the function, for those who work on the compiler.
func (f *Func) String() string {
	var text strings.Builder
	for _, block := range f.Blocks {
		fmt.Fprintf(&text, "b%d:\n", block.Index)
		for _, values := range [][]*Value{block.Phis, block.Values} {
			for _, v := range values {
				fmt.Fprintf(&text, "\t%v\n", v)
			}
		}
		if block.Cond != nil {
			fmt.Fprintf(&text, "\tif v%d\n", block.Cond.ID)
		}
		for _, next := range block.Succs {
			fmt.Fprintf(&text, "\t-> b%d\n", next.Index)
		}
	}
	return text.String()
}
