package ir

// Op is an operation. Unless it says otherwise, it means what Go means, and its arguments have its type.
type Op string

// Leaves.
const (
	Const Op = "Const" // Bits
	Undef Op = "Undef" // any value will do
	Phi   Op = "Phi"
	Param Op = "Param" // the kernel's argument named Text, at Offset, of Size bytes
	Lanes Op = "Lanes" // the number of lanes, as a Word
	Iota  Op = "Iota"  // each lane's number
)

// Arithmetic and logic.
const (
	Add      Op = "Add"
	Sub      Op = "Sub"
	Mul      Op = "Mul"
	MulHigh  Op = "MulHigh" // the upper half of an unsigned product
	Div      Op = "Div"     // dividing an integer by 0 gives any value, so a Check comes first
	Rem      Op = "Rem"
	Neg      Op = "Neg"
	And      Op = "And"
	Or       Op = "Or"
	Xor      Op = "Xor"
	AndNot   Op = "AndNot"
	Not      Op = "Not"
	Shl      Op = "Shl" // the count is a U32, or for a Word a constant Word
	Shr      Op = "Shr"
	Min      Op = "Min"
	Max      Op = "Max"
	Least    Op = "Least"    // Min of floats; for a NaN or two zeros x86 gives the second, and NEON a number
	Greatest Op = "Greatest" // likewise
	Abs      Op = "Abs"
	CopySign Op = "CopySign"
	Sqrt     Op = "Sqrt"
	Round    Op = "Round" // to an integer, in the direction in Bits
	FMA      Op = "FMA"   // a*b + c, rounded once
	FNMA     Op = "FNMA"  // c - a*b, rounded once
	Call     Op = "Call"  // the function of package math named Text; only in a twin
)

// The directions of [Round].
const (
	ToEven uint64 = iota
	Down
	Up
	ToZero
)

// Comparisons give a Bool, or for scalars a Flag.
const (
	Equal     Op = "Equal"
	NotEqual  Op = "NotEqual"
	Less      Op = "Less"
	LessEqual Op = "LessEqual"
	Select    Op = "Select" // the second argument where the first holds, and otherwise the third
	Except    Op = "Except" // a Bool, but false in the lane that a Word numbers; most such Words number none
)

// Changes of type.
const (
	Convert  Op = "Convert"  // a float saturates, and NaN gives 0
	Bitcast  Op = "Bitcast"  // between types of one width
	Truncate Op = "Truncate" // a float to I32; the least I32 below its range, and any value above or for NaN
	Splat    Op = "Splat"    // the low 32 bits of a scalar, in every lane
	First    Op = "First"    // the 32 bits of the first lane, as a Word
	Any      Op = "Any"      // the Flag that says that a Bool holds in some lane
)

// Operations on halves, which package legalise brings in. Bits is 0 for the first half, and 1 for the second.
const (
	Half  Op = "Half"  // half of the lanes of an F32 or an I32 as an F64, or of a Bool as a HalfBool
	Join  Op = "Join"  // two halves as an F32, a Bool, or an I32 as by Truncate
	Zip   Op = "Zip"   // half of the lanes of a low and a high word, as the bits of an F64
	Unzip Op = "Unzip" // the low (0) or high (1) words of two halves
)

// Operations that cross lanes, or that only the engine's own kernels need. No rule has them, and so no twin.
const (
	MaskBits      Op = "MaskBits"      // a Word with a bit for each lane of a Bool
	OnesCount     Op = "OnesCount"     // of some MaskBits
	TrailingZeros Op = "TrailingZeros" // of a Word that is not 0
	Packing       Op = "Packing"       // a Bool that stands for some MaskBits, in the form that Pack needs
	Pack          Op = "Pack"          // moves the lanes of a Packing, which comes first, to the front of a vector
	Slide         Op = "Slide"         // moves the lanes from Bits up to twice that to the front; the rest get any
	Interleave    Op = "Interleave"    // within each 16 bytes, half number Bits of two vectors, Size bytes in turn
)

// Memory. Unless it says otherwise, the arguments are a Ptr and a Word, which give the address Ptr + Word*Scale +
// Offset. An element of fewer bytes than its type is extended with zeros. Loads may be moved and merged, so those
// of a rule must not read what it has stored. Two that differ in their Bits are never merged.
const (
	Load    Op = "Load"    // consecutive elements, one for each lane
	LoadOne Op = "LoadOne" // one element, as a scalar or in every lane
	Read    Op = "Read"    // from a Ptr, at an I64 of bytes for each lane; anything where the third argument is false
	Gather  Op = "Gather"  // a U32 from a Ptr, at an I32 of bytes for each lane; 0 where the third argument is false
)

// Effects stay in their order.
const (
	Store     Op = "Store"     // the reverse of Load, with the value as a third argument
	StoreQuad Op = "StoreQuad" // like Store, for 16 bytes of the value, which Bits numbers
	Prefetch  Op = "Prefetch"  // asks for the cache line at an address, which need not be valid
	Check     Op = "Check"     // fails with the cause in Text unless a Bool holds
	Leave     Op = "Leave"     // returns if a Flag holds
	Result    Op = "Result"    // sets the Word that the kernel returns, which is named Text and lies at Offset
)

// HasEffect reports whether the operation must run, and in its place, even if nothing uses its result.
func (op Op) HasEffect() bool {
	return op == Store || op == StoreQuad || op == Prefetch || op == Check || op == Leave || op == Result
}

// Commutes reports whether the order of the two arguments makes no difference.
func (op Op) Commutes() bool {
	switch op {
	case Add, Mul, MulHigh, And, Or, Xor, Min, Max, Equal, NotEqual:
		return true
	}
	return false
}

// Compares reports whether the operation is a comparison.
func (op Op) Compares() bool { return op == Equal || op == NotEqual || op == Less || op == LessEqual }

// Cost estimates how long v takes, in simple vector instructions.
func (v *Value) Cost() int {
	cost := 1
	switch v.Op {
	case Const, Undef, Phi, Param, Lanes, Bitcast:
		return 0
	case Div, Rem, Sqrt:
		cost = 8
		if v.Type.IsInt() {
			cost = int(v.Type.Bits())
		}
	case Read, Gather:
		if v.Args[1].Op != Const {
			cost = 16
		}
	}
	if v.Type.Bits() == 64 && !v.Type.IsScalar() {
		return 2 * cost
	}
	return cost
}
