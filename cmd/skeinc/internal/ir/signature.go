package ir

// The kernel of every rule has one signature, that of abi.Kernel:
//
//	func(lanes int, frame *abi.Frame, lo, hi int) (stop int)

// ArgumentBytes is the size of a rule's arguments and result on the stack.
const ArgumentBytes = 40

// Params returns the frame of a rule's kernel, and the range of rows that it is to do.
func (b *Builder) Params() (frame, lo, hi *Value) {
	frame = b.New(Param, Ptr, Aux{Text: "frame", Offset: 8, Size: 8})
	lo = b.New(Param, Word, Aux{Text: "lo", Offset: 16, Size: 8})
	hi = b.New(Param, Word, Aux{Text: "hi", Offset: 24, Size: 8})
	return frame, lo, hi
}

// SetStop sets the result of a rule's kernel.
func (b *Builder) SetStop(row *Value) { b.New(Result, Void, Aux{Text: "stop", Offset: 32}, row) }
