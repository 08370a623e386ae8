package main

import "github.com/skein/skein/cmd/skeinc/internal/ir"

// groupLanes is the number of elements that kernels agree on at any width.
const groupLanes = 16

type value = *ir.Value

// A corner is a point in each lane.
type corner = [3]value

// A unit builds a kernel for one width of vector.
type unit struct {
	*ir.Builder
	signature
	lanes int
	loads uint64
}

func (s signature) build(k definition, lanes int) *ir.Func {
	u := &unit{Builder: ir.NewBuilder(), signature: s, lanes: lanes}
	k.build(u)
	u.Return()
	return u.Finish()
}

func (u *unit) setResult(v value) { u.New(ir.Result, ir.Void, u.result, v) }

func (u *unit) word(n int) value      { return u.Int(ir.Word, n) }
func (u *unit) integer(n int) value   { return u.Int(ir.I32, n) }
func (u *unit) float(x float64) value { return u.Float(ir.F32, x) }
func (u *unit) bits(v value) value    { return u.To(ir.I32, ir.Bitcast, v) }
func (u *unit) spread(v value) value  { return u.To(ir.I32, ir.Splat, v) }

func (u *unit) add(x, y value) value             { return u.Op(ir.Add, x, y) }
func (u *unit) sub(x, y value) value             { return u.Op(ir.Sub, x, y) }
func (u *unit) mul(x, y value) value             { return u.Op(ir.Mul, x, y) }
func (u *unit) and(x, y value) value             { return u.Op(ir.And, x, y) }
func (u *unit) less(x, y value) value            { return u.Op(ir.Less, x, y) }
func (u *unit) atMost(x, y value) value          { return u.Op(ir.LessEqual, x, y) }
func (u *unit) choose(mask, yes, no value) value { return u.Op(ir.Select, mask, yes, no) }

// least and greatest are for a y that is not NaN, and where the sign of a zero does not matter.
func (u *unit) least(x, y value) value    { return u.Op(ir.Least, x, y) }
func (u *unit) greatest(x, y value) value { return u.Op(ir.Greatest, x, y) }

func (u *unit) negate(x value) value { return u.Op(ir.Xor, x, u.Const(ir.F32, 1<<31)) }

func (u *unit) isZero(x value) value { return u.Op(ir.Equal, x, u.Int(x.Type, 0)) }

// lengthSquared returns (x² + y²) + z².
func (u *unit) lengthSquared(v corner) value {
	return u.add(u.add(u.mul(v[0], v[0]), u.mul(v[1], v[1])), u.mul(v[2], v[2]))
}

// numbers returns each lane's number in its group, for the vector that begins at a lane.
func (u *unit) numbers(lane int) value { return u.add(u.To(ir.I32, ir.Iota), u.integer(lane)) }

// vectors yields the first lane of each vector in a group.
func (u *unit) vectors(yield func(lane int) bool) {
	for lane := 0; lane < groupLanes; lane += u.lanes {
		if !yield(lane) {
			return
		}
	}
}

// loop makes a loop that runs at least once.
func (u *unit) loop(from, to value, step int, body func(i value)) {
	counter := u.Var(from)
	top, after := u.Enter(), new(ir.Block)
	i := u.Get(counter)
	body(i)
	u.Set(counter, u.add(i, u.word(step)))
	u.Branch(u.less(u.Get(counter), to), top, after)
	u.Start(after)
}

// overRun makes a loop over vectors. The body also gets the lanes' indices, and a mask of those before the end.
func (u *unit) overRun(from, to value, body func(i, indices, live value)) {
	indices, limit := u.Var(u.add(u.spread(from), u.numbers(0))), u.spread(to)
	u.loop(from, to, u.lanes, func(i value) {
		body(i, u.Get(indices), u.less(u.Get(indices), limit))
		u.increase(indices, u.integer(u.lanes))
	})
}

func (u *unit) increase(x *ir.Var, by value) { u.Set(x, u.add(u.Get(x), by)) }

// unlessZero makes code that runs unless a Word is 0.
func (u *unit) unlessZero(x value, body func()) { u.If(u.Op(ir.NotEqual, x, u.word(0)), body) }

// variants makes body twice, and runs the one that is told whether a Word is other than 0.
func (u *unit) variants(x value, body func(nonzero bool)) {
	sides, after := [2]*ir.Block{new(ir.Block), new(ir.Block)}, new(ir.Block)
	u.Branch(u.Op(ir.NotEqual, x, u.word(0)), sides[0], sides[1])
	for i, side := range sides {
		u.Start(side)
		body(i == 0)
		u.Jump(after)
	}
	u.Start(after)
}

// eachBit makes a loop over the numbers of the bits that are set in a Word, from the lowest on.
func (u *unit) eachBit(set value, body func(bit value)) {
	left := u.Var(set)
	top := u.Enter()
	bits := u.Get(left)
	u.unlessZero(bits, func() {
		bit := u.Op(ir.TrailingZeros, bits)
		u.Set(left, u.and(u.sub(bits, u.word(1)), bits))
		body(bit)
		u.Jump(top)
	})
}

func (u *unit) maskBits(mask value) value { return u.To(ir.Word, ir.MaskBits, mask) }

// groupBits returns a bit for each lane of a group.
func (u *unit) groupBits(mask func(lane int) value) value {
	all := u.word(0)
	for lane := range u.vectors {
		all = u.Op(ir.Or, all, u.Op(ir.Shl, u.maskBits(mask(lane)), u.word(lane)))
	}
	return all
}

// reduce returns the bits of op over all the lanes of some vectors.
func (u *unit) reduce(op ir.Op, vectors []value) value {
	v := vectors[0]
	for _, other := range vectors[1:] {
		v = u.Op(op, v, other)
	}
	for half := u.lanes / 2; half > 0; half /= 2 {
		v = u.Op(op, v, u.New(ir.Slide, v.Type, ir.Aux{Bits: uint64(half)}, v))
	}
	return u.To(ir.Word, ir.First, v)
}

// interleave returns both halves of [ir.Interleave], as type t.
func (u *unit) interleave(t ir.Type, size int, x, y value) (halves [2]value) {
	for half := range halves {
		halves[half] = u.New(ir.Interleave, t, ir.Aux{Bits: uint64(half), Size: size}, x, y)
	}
	return halves
}
