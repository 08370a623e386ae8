package front

// A loop over neighbours becomes three, each with a copy of its body. The first is for the usual candidates and is
// kept as short as can be. The second can also cross a seam and test sizes and layers. The third is for a search for
// the nearest, where each lane has a neighbour of its own. See abi.Search.

import (
	"go/types"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/skein/skein/cmd/skeinc/internal/ir"
	"github.com/skein/skein/cmd/skeinc/internal/vectorise"
	"github.com/skein/skein/rule/abi"
)

type point [3]*ir.Value

// A search is one loop over the neighbours.
type search struct {
	*translator
	yield value
	done  *ir.Block // where a break goes

	// What each lane looks for.
	center         point
	radius, wanted *ir.Value
	toLane         *ir.Value // a Word which, added to an entity's number, gives the lane that the entity searches in
}

// A candidate is an entity that may be a neighbour, as measured from each lane.
type candidate struct {
	number    *ir.Value
	offset    point
	distance2 *ir.Value
}

func (t *translator) searchField(typ ir.Type, name string) *ir.Value {
	return t.searchWord(typ, name, 0)
}

// searchWord loads a word of a field that has several, such as an array of pointers.
func (t *translator) searchWord(typ ir.Type, name string, word int) *ir.Value {
	return t.Field(typ, t.frameField("Search"), offsetOf[abi.Search](name)+8*word)
}

func (t *translator) groupField(typ ir.Type, name string) *ir.Value {
	field, _ := reflect.TypeFor[abi.Group]().FieldByName(name)
	aux := ir.Aux{Offset: int(field.Offset), Scale: 8, Size: int(field.Type.Size())}
	return t.New(ir.LoadOne, typ, aux, t.searchField(ir.Ptr, "Groups"), t.group)
}

// overGroups makes the loops over groups and their vectors, and returns the row at which they end.
func (t *translator) overGroups(lo, hi *ir.Value) *ir.Value {
	const rowsPerWord = abi.GroupLanes / (unsafe.Sizeof(abi.Group{}) / 8)
	return t.count(lo, hi, t.Int(ir.Word, abi.GroupLanes), func(row *ir.Value) {
		t.group = t.Op(ir.Shr, row, t.Int(ir.Word, bits.TrailingZeros(uint(rowsPerWord))))
		length := t.groupField(ir.Word, "Len")
		t.count(t.Int(ir.Word, 0), length, t.To(ir.Word, ir.Lanes), func(lane *ir.Value) {
			t.Block().Idom.Cold = true
			t.lane = lane
			t.SetStop(t.Op(ir.Add, row, lane))
			if t.vector {
				places := t.Op(ir.Add, t.To(ir.I32, ir.Iota), t.To(ir.I32, ir.Splat, lane))
				t.check(t.Op(ir.Less, places, t.To(ir.I32, ir.Splat, length)), vectorise.InUse)
			}
			t.runRule(t.Op(ir.Add, lane, t.groupField(ir.Word, "First")),
				t.Op(ir.Add, lane, t.groupField(ir.Word, "Out")))
		})
	})
}

func (t *translator) visitNeighbours(yield value) {
	s := &search{translator: t, yield: yield, done: new(ir.Block)}
	number := t.Op(ir.Add, t.lane, t.groupField(ir.Word, "First"))
	for axis := range s.center {
		s.center[axis] = t.New(ir.Load, ir.F32, elements(4), t.searchWord(ir.Ptr, "Centers", axis), number)
	}
	s.radius = t.New(ir.Load, ir.F32, elements(4), t.groupField(ir.Ptr, "Radii"), t.lane)
	s.wanted = t.New(ir.Load, ir.U32, elements(4), t.groupField(ir.Ptr, "Wanted"), t.lane)
	s.toLane = t.Op(ir.Sub, t.Int(ir.Word, 0), t.Op(ir.Add, t.lane, t.groupField(ir.Word, "Self")))

	s.each("LoBatch", "HiBatch", int(unsafe.Sizeof(abi.Batch{})), s.batch)
	s.each("LoRank", "HiRank", int(unsafe.Sizeof(abi.Rank{})/4), s.rank)
	t.Jump(s.done)
	t.Start(s.done)
}

// each makes a loop from one field of the group up to another, both times a stride.
func (s *search) each(lo, hi string, stride int, body func(at *ir.Value)) {
	step := s.Int(ir.Word, stride)
	from, to := s.Op(ir.Mul, s.groupField(ir.Word, lo), step), s.Op(ir.Mul, s.groupField(ir.Word, hi), step)
	s.count(from, to, step, func(at *ir.Value) {
		s.Block().Idom.Cold = true
		body(at)
	})
}

func (s *search) batch(at *ir.Value) {
	batches := s.searchField(ir.Ptr, "Batches")
	field := func(typ ir.Type, name string, element int) *ir.Value {
		return s.New(ir.LoadOne, typ, ir.Aux{Offset: offsetOf[abi.Batch](name) + 4*element, Scale: 1, Size: 4}, batches,
			at)
	}
	var center, shift point
	for axis := range center {
		center[axis] = s.Op(ir.Sub, s.center[axis], field(ir.F32, "Own", axis))
	}
	one := s.Int(ir.Word, 1)
	s.count(field(ir.Word, "Lo", 0), field(ir.Word, "Plain", 0), one, func(i *ir.Value) {
		s.test(s.measure(i, center, nil), s.radius, s.Bool(true))
	})
	for axis := range shift {
		shift[axis] = field(ir.F32, "Other", axis)
	}
	s.count(field(ir.Word, "Plain", 0), field(ir.Word, "Hi", 0), one, func(i *ir.Value) {
		s.Block().Idom.Cold = true
		c := s.measure(i, center, &shift)
		reach := s.Op(ir.Add, s.radius, s.optional(c, ir.F32, "Sizes", "SizeMask"))
		shared := s.Op(ir.And, s.wanted, s.optional(c, ir.U32, "Layers", "LayerMask"))
		s.test(c, reach, s.Op(ir.NotEqual, shared, s.Int(ir.U32, 0)))
	})
}

// measure returns the group's candidate number i. A plain one has no shift.
func (s *search) measure(i *ir.Value, center point, shift *point) *candidate {
	c := &candidate{number: s.New(ir.LoadOne, ir.Word, elements(4), s.searchField(ir.Ptr, "Candidates"), i)}
	for axis := range c.offset {
		x := s.New(ir.LoadOne, ir.F32, elements(4), s.searchWord(ir.Ptr, "Points", axis), c.number)
		if shift != nil {
			x = s.Op(ir.Sub, x, shift[axis])
		}
		c.offset[axis] = s.Op(ir.Sub, x, center[axis])
	}
	c.distance2 = s.lengthSquared(c.offset)
	return c
}

// optional loads a candidate's size or layers, which a search may lack.
func (s *search) optional(c *candidate, as ir.Type, column, mask string) *ir.Value {
	index := s.Op(ir.And, c.number, s.searchField(ir.Word, mask))
	return s.New(ir.LoadOne, as, elements(4), s.searchField(ir.Ptr, column), index)
}

// test runs the loop's body for the lanes that want a candidate and reach it, other than the candidate's own.
func (s *search) test(c *candidate, reach, wanted *ir.Value) {
	// A radius that is negative, or a size that is NaN, reaches nothing.
	reach = s.Op(ir.Select, s.Op(ir.Less, s.Float(ir.F32, 0), reach), reach, s.Float(ir.F32, 0))
	isNear := s.Op(ir.And, s.Op(ir.Less, c.distance2, s.Op(ir.Mul, reach, reach)), wanted)
	isNeighbour := s.Op(ir.Except, isNear, s.Op(ir.Add, c.number, s.toLane))
	s.visit(isNeighbour, c, func(as ir.Type, size int, column *ir.Value) *ir.Value {
		return s.New(ir.LoadOne, as, elements(size), column, c.number)
	})
}

func (s *search) rank(at *ir.Value) {
	ranks, index := s.searchField(ir.Ptr, "Ranks"), s.Op(ir.Add, at, s.lane)
	field := func(typ ir.Type, name string, axis int) *ir.Value {
		aux := elements(4)
		aux.Offset = offsetOf[abi.Rank](name) + axis*4*abi.GroupLanes
		return s.New(ir.Load, typ, aux, ranks, index)
	}
	number := field(ir.I32, "Number", 0)
	found := s.Op(ir.LessEqual, s.Int(ir.I32, 0), number)
	offset := point{field(ir.F32, "Offset", 0), field(ir.F32, "Offset", 1), field(ir.F32, "Offset", 2)}
	c := &candidate{offset: offset, distance2: s.lengthSquared(offset)}
	s.visit(found, c, func(as ir.Type, size int, column *ir.Value) *ir.Value {
		bytes := s.Op(ir.Mul, s.To(ir.I64, ir.Convert, number), s.Int(ir.I64, size))
		return s.New(ir.Read, as, ir.Aux{Size: size}, column, bytes, found)
	})
}

// lengthSquared rounds as the index does.
func (s *search) lengthSquared(p point) *ir.Value {
	square := func(axis int) *ir.Value { return s.Op(ir.Mul, p[axis], p[axis]) }
	return s.Op(ir.Add, s.Op(ir.Add, square(0), square(1)), square(2))
}

// visit runs the loop's body where a condition holds.
func (s *search) visit(isNeighbour *ir.Value, c *candidate, load loader) {
	s.If(isNeighbour, func() {
		more := s.invoke(s.yield, []value{s.neighbour(c, load)})
		if s.Block() == nil {
			return
		}
		next := new(ir.Block)
		s.Branch(s.numberIn(more), next, s.done)
		s.Start(next)
	})
}

func (s *search) neighbour(c *candidate, load loader) value {
	place := record{record{number{c.offset[0]}, number{c.offset[1]}, number{c.offset[2]}}, number{c.distance2}}
	near, _ := s.rule.Param(Near)
	if isNamed(near.Type.(*types.Named).TypeArgs().At(0), "rule", "Neighbour") {
		return place
	}
	fields := record{}
	for _, p := range s.rule.Fields {
		if p.Role == Neighbour {
			fields = append(fields, place)
		} else {
			fields = append(fields, s.component(p, load))
		}
	}
	return fields
}
