package main

import "github.com/skein/skein/cmd/skeinc/internal/ir"

func keys(u *unit) {
	type axis struct {
		column                      place
		origin, scale, last, stride value
	}
	var axes []axis
	for i, name := range []string{"x", "y", "z"} {
		a := u.param("axes").at(i)
		axes = append(axes, axis{
			column: u.param(name).first(), origin: a.field("Origin").splat(), scale: a.field("Scale").splat(),
			last: a.field("Last").splat(), stride: a.field("Stride").splat(),
		})
	}
	axes[0].stride = u.integer(1)
	u.loop(u.word(0), u.param("dst").length(), u.lanes, func(i value) {
		key := u.integer(0)
		for _, a := range axes {
			cell := u.least(u.greatest(u.mul(u.sub(a.column.by(i).load(), a.origin), a.scale), u.float(0)), a.last)
			key = u.add(key, u.mul(u.To(ir.I32, ir.Truncate, cell), a.stride))
		}
		u.param("dst").first().by(i).store(key)
	})
}

func pick(u *unit) {
	pickedKeys, ids := u.param("dst").field("Keys").first(), u.param("dst").field("IDs").first()
	below, above, first := u.sub(u.param("lo").splat(), u.integer(1)), u.param("hi").splat(), u.param("first").splat()
	n := u.Var(u.word(0))
	u.overRun(u.word(0), u.param("keys").length(), func(i, indices, live value) {
		key := u.param("keys").first().by(i).load()
		inside := u.and(u.and(live, u.less(key, above)), u.less(below, key))
		u.appendLanes(u.maskBits(inside), n, output{pickedKeys, key}, output{ids, u.add(indices, first)})
	})
	u.setResult(u.Get(n))
}

func bounds(u *unit) {
	count := u.spread(u.param("n").word())
	for axis, column := range u.param("points").columns() {
		first := column.by(u.param("first").word())
		var vectors []value
		for lane := range u.vectors { // idle lanes repeat the first point
			vectors = append(vectors, u.choose(u.less(u.numbers(lane), count), first.plus(lane).load(), first.splat()))
		}
		u.param("box").field("Lo").at(axis).store(u.reduce(ir.Least, vectors))
		u.param("box").field("Hi").at(axis).store(u.reduce(ir.Greatest, vectors))
	}
}
