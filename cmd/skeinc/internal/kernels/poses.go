package main

import "github.com/skein/skein/cmd/skeinc/internal/ir"

// Where each part of a pose begins among its columns.
const (
	position = 0
	rotation = 3
	scale    = 7
)

// A pose loads one of its columns.
type pose func(column int) value

func poseAt(columns place, i value) pose {
	return func(column int) value {
		at := columns.at(column).first().by(i)
		at.prefetch(192) // there are more columns than the processor follows by itself
		return at.load()
	}
}

func (p pose) quaternion() [4]value {
	return [4]value{p(rotation), p(rotation + 1), p(rotation + 2), p(rotation + 3)}
}

func compose(u *unit) {
	dst := u.param("dst").first()
	u.loop(u.word(0), u.param("dst").length(), u.lanes, func(i value) {
		src := poseAt(u.param("src"), i)
		storeMatrices(u, dst.by(i), src.quaternion(), src)
	})
}

func blend(u *unit) {
	dst, back := u.param("dst").first(), u.param("back").splat()
	u.loop(u.word(0), u.param("dst").length(), u.lanes, func(i value) {
		now, before := poseAt(u.param("now"), i), poseAt(u.param("before"), i)
		t := u.mul(back, u.param("lag").first().by(i).load())
		storeMatrices(u, dst.by(i), nlerp(u, now.quaternion(), before.quaternion(), t), func(column int) value {
			x := now(column)
			return u.add(x, u.mul(u.sub(before(column), x), t))
		})
	})
}

func dot(u *unit, a, b [4]value) value {
	sum := u.mul(a[0], b[0])
	for n := 1; n < 4; n++ {
		sum = u.add(sum, u.mul(a[n], b[n]))
	}
	return sum
}

func nlerp(u *unit, from, to [4]value, t value) (q [4]value) {
	theirs := u.choose(u.less(dot(u, from, to), u.float(0)), u.negate(t), t)
	ours := u.sub(u.float(1), t)
	for n := range q {
		q[n] = u.add(u.mul(from[n], ours), u.mul(to[n], theirs))
	}
	length := u.Op(ir.Sqrt, dot(u, q, q))
	some, factor := u.Op(ir.NotEqual, length, u.float(0)), u.Op(ir.Div, u.float(1), length)
	for n, identity := range [4]float64{3: 1} {
		q[n] = u.choose(some, u.mul(q[n], factor), u.float(identity))
	}
	return q
}

// storeMatrices writes a matrix for each lane, in the steps of vec.Compose.
func storeMatrices(u *unit, first place, q [4]value, rest pose) {
	var twice, square, w corner
	for n := range twice {
		twice[n] = u.add(q[n], q[n])
		square[n] = u.mul(q[n], twice[n])
		w[n] = u.mul(twice[n], q[3])
	}
	entry := func(axis, row int) value {
		product, other := u.mul(q[min(axis, row)], twice[max(axis, row)]), 3-axis-row
		switch row {
		case axis:
			return u.sub(u.float(1), u.add(square[(axis+1)%3], square[(axis+2)%3]))
		case (axis + 1) % 3:
			return u.add(product, w[other])
		}
		return u.sub(product, w[other])
	}

	// Entries are stored as soon as there are four, to keep few registers live.
	var entries []value
	emit := func(v value) {
		entries = append(entries, v)
		if n := len(entries) - 4; n%4 == 0 {
			transpose(u, first, n, entries[n:])
		}
	}
	for axis := range 3 {
		factor := rest(scale + axis)
		for row := range 3 {
			emit(u.mul(entry(axis, row), factor))
		}
	}
	for axis := range 3 {
		emit(rest(position + axis))
	}
}

// transpose stores lane n of four vectors side by side in matrix n, from one of its entries on.
func transpose(u *unit, first place, entry int, v []value) {
	fronts, backs := u.interleave(ir.F32, 4, v[0], v[1]), u.interleave(ir.F32, 4, v[2], v[3])
	for half := range 2 {
		for pair, rows := range u.interleave(ir.F32, 8, fronts[half], backs[half]) {
			for quad := range u.lanes / 4 {
				matrix := first.plus(4*quad + 2*half + pair)
				matrix.at(entry).access(ir.StoreQuad, ir.Void, ir.Aux{Bits: uint64(quad), Size: 4}, rows)
			}
		}
	}
}
