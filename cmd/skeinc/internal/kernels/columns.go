package main

import (
	"math"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
)

// alongX makes a loop over the groups of the parameter x, and gives body each of their vectors.
func alongX(u *unit, body func(lane int, x value)) {
	xs := u.param("x").first()
	u.loop(u.word(0), u.param("x").length(), groupLanes, func(i value) {
		for lane := range u.vectors {
			body(lane, xs.by(i).plus(lane).load())
		}
	})
}

func sum(u *unit) {
	var sums [groupLanes]*ir.Var
	for lane := range u.vectors {
		sums[lane] = u.Var(u.param("sums").at(lane).load())
	}
	alongX(u, func(lane int, x value) { u.increase(sums[lane], x) })
	for lane := range u.vectors {
		u.param("sums").at(lane).store(u.Get(sums[lane]))
	}
}

func extremes(u *unit) {
	low, high := u.Var(u.integer(math.MaxInt32)), u.Var(u.integer(math.MinInt32))
	alongX(u, func(_ int, x value) {
		signs := u.To(ir.U32, ir.Bitcast, u.Op(ir.Shr, u.bits(x), u.Int(ir.U32, 31)))
		key := u.Op(ir.Xor, u.bits(x), u.bits(u.Op(ir.Shr, signs, u.Int(ir.U32, 1))))
		u.Set(low, u.Op(ir.Min, u.Get(low), key))
		u.Set(high, u.Op(ir.Max, u.Get(high), key))
	})
	for lane := range u.vectors {
		u.param("lows").at(lane).store(u.Get(low))
		u.param("highs").at(lane).store(u.Get(high))
	}
}

// skipInside returns the start of the first group that has an element outside.
func skipInside(u *unit) {
	xs, least, most := u.param("x").first(), u.param("least").splat(), u.param("most").splat()
	u.loop(u.word(0), u.param("x").length(), groupLanes, func(i value) {
		inside := u.Bool(true)
		for lane := range u.vectors {
			x := xs.by(i).plus(lane).load()
			inside = u.and(u.and(inside, u.atMost(least, x)), u.atMost(x, most))
		}
		u.setResult(i)
		u.Op(ir.Leave, u.Op(ir.NotEqual, u.maskBits(inside), u.word(1<<u.lanes-1)))
	})
	u.setResult(u.param("x").length())
}

const cacheLine = 64

func prefetch(u *unit) {
	u.loop(u.param("lo").word(), u.param("hi").word(), cacheLine, func(i value) { u.param("base").by(i).prefetch(0) })
}
