package lua

import "sort"

var tableFunctions = map[string]Function{
	"concat": tableConcat,
	"insert": tableInsert,
	"remove": tableRemove,
	"sort":   tableSort,
}

func tableConcat(s *State) int {
	separator := s.optionalString(2, "")
	t := s.CheckTable(1)
	first, last := s.optionalInt(3, 1), s.optionalInt(4, t.Len())
	if t.At(last).IsNil() {
		last = min(last, t.Len()) // Lua would fail, but released scripts could ask for more than there is
	}
	if first < 1 && t.At(first).IsNil() {
		first = 1 // likewise
	}
	parts := make([]Value, 0, max(0, min(last-first+1, len(t.array))))
	for i := first; i <= last; i++ {
		part := t.At(i)
		if !part.isText() {
			s.Raise("invalid value (%s) at index %d in table for 'concat'", part.Type(), i)
		}
		parts = append(parts, part)
	}
	s.Charge(len(parts) / 4)
	return s.Return(s.join(parts, separator))
}

func tableInsert(s *State) int {
	t := s.CheckTable(1)
	end := t.Len() + 1
	at, value := end, s.Arg(2)
	if s.Top() >= 3 { // Lua would fail for more, but released scripts could end with a call that gives several
		at, value = s.CheckInt(2), s.Arg(3)
	} else if s.Top() != 2 {
		s.Raise("wrong number of arguments to 'insert'")
	}
	if at >= 1 && at < end {
		s.chargeCopy((end - at) * valueSize)
		s.extend(t, end)
		copy(t.array[at:end], t.array[at-1:])
	} else {
		for i := end; i > at; i-- { // Lua also shifts the keys below 1
			s.Charge(1)
			s.Set(t, Int(i), t.At(i-1))
		}
	}
	s.Set(t, Int(at), value)
	return 0
}

func tableRemove(s *State) int {
	t := s.CheckTable(1)
	last := t.Len()
	at := s.optionalInt(2, last)
	if at == -1 { // Lua would do nothing, but released scripts could count from the end
		at = last
	}
	if at < 1 || at > last {
		return s.Return(Nil)
	}
	removed := t.At(at)
	if at == last {
		s.Set(t, Int(last), Nil)
		return s.Return(removed)
	}
	// The shorter side moves, so that a long queue drains in linear time.
	s.extend(t, last)
	s.chargeCopy(min(at, last-at) * valueSize)
	if at <= last/2 {
		copy(t.array[1:at], t.array)
		t.array[0] = Nil
		t.array = t.array[1:]
	} else {
		copy(t.array[at-1:], t.array[at:])
		s.Set(t, Int(last), Nil)
	}
	return s.Return(removed)
}

// tableSort is stable, so that the order of equal elements does not depend on an algorithm.
func tableSort(s *State) int {
	t, order := s.CheckTable(1), s.Arg(2)
	if !order.IsNil() && order.Type() != TypeFunction {
		s.argTypeError(2, TypeFunction)
	}
	sort.Stable(&sorter{state: s, table: t, length: t.Len(), order: order})
	return 0
}

// comparisonsPerInstruction is how many comparisons of table.sort count as one, besides what an order function runs.
const comparisonsPerInstruction = 16

// A sorter goes through the table's keys and not its array, since the order function may change the table.
type sorter struct {
	state       *State
	table       *Table
	length      int
	order       Value
	comparisons int
}

func (o *sorter) Len() int { return o.length }

func (o *sorter) Less(i, j int) bool {
	s, a, b := o.state, o.table.At(i+1), o.table.At(j+1)
	o.comparisons++
	if o.comparisons%comparisonsPerInstruction == 0 {
		s.Charge(1)
	}
	if o.order.IsNil() {
		return s.less(a, b, false)
	}
	at := len(s.stack)
	s.stack = append(s.stack, o.order, a, b)
	s.callBack(at)
	return s.takeFirst(at).IsTrue()
}

func (o *sorter) Swap(i, j int) {
	if array := o.table.array; max(i, j) < len(array)-1 {
		array[i], array[j] = array[j], array[i]
		return
	}
	a, b := o.table.At(i+1), o.table.At(j+1)
	o.state.Set(o.table, Int(i+1), b)
	o.state.Set(o.table, Int(j+1), a)
}
