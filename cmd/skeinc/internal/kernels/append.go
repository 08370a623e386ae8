package main

// Many virtual machines forbid a load to pass a store whose address is not known yet. If a loop tested a vector and
// then appended it, each would wait for the whole of the one before. So a kernel either keeps its masks in a first
// loop and appends in a second, or appends to a delayedList.

import "github.com/skein/skein/cmd/skeinc/internal/ir"

// An output is a vector to append, and the first element of the column that it goes to.
type output struct {
	column place
	vector value
}

// appendLanes stores the lanes that have a bit set at element n of their columns, and adds their number to n.
func (u *unit) appendLanes(bits value, n *ir.Var, outputs ...output) {
	packing := u.To(ir.Bool, ir.Packing, bits)
	for _, o := range outputs {
		o.column.by(u.Get(n)).store(u.To(o.vector.Type, ir.Pack, packing, o.vector))
	}
	u.increase(n, u.Op(ir.OnesCount, bits))
}

// A delayedList appends each vector only when it is given the next, by when its address is known.
type delayedList struct {
	u       *unit
	n, bits *ir.Var
	columns []place
	vectors []*ir.Var
}

// newDelayedList returns an empty list. The vectors of the outputs give only their types.
func (u *unit) newDelayedList(outputs ...output) *delayedList {
	l := &delayedList{u: u, n: u.Var(u.word(0)), bits: u.Var(u.word(0))}
	for _, o := range outputs {
		l.columns = append(l.columns, o.column)
		l.vectors = append(l.vectors, u.Var(o.vector))
	}
	return l
}

// add adds the lanes that have a bit set, given a vector for each column.
func (l *delayedList) add(bits value, vectors ...value) {
	l.appendHeld()
	l.u.Set(l.bits, bits)
	for i, v := range vectors {
		l.u.Set(l.vectors[i], v)
	}
}

// finish returns the length.
func (l *delayedList) finish() value {
	l.appendHeld()
	return l.u.Get(l.n)
}

func (l *delayedList) appendHeld() {
	outputs := make([]output, len(l.columns))
	for i, column := range l.columns {
		outputs[i] = output{column, l.u.Get(l.vectors[i])}
	}
	l.u.appendLanes(l.u.Get(l.bits), l.n, outputs...)
}
