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
	center       point
	radius, self *ir.Value
	wanted       *ir.Value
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

// laneNumbers returns some Word plus each lane's place in its group.
func (t *translator) laneNumbers(first *ir.Value) *ir.Value {
	return t.Op(ir.Add, t.To(ir.I32, ir.Iota), t.To(ir.I32, ir.Splat, t.Op(ir.Add, t.lane, first)))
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
				t.check(t.Op(ir.Less, t.laneNumbers(t.Int(ir.Word, 0)), t.To(ir.I32, ir.Splat, length)),
					vectorise.InUse)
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
	s.self = t.laneNumbers(t.groupField(ir.Word, "Self"))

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
	s.count(field(ir.Word, "Lo", 0), field(ir.Word, "Plain", 0), one, func(i *ir.Value) { s.candidate(i, center, nil) })
	for axis := range shift {
		shift[axis] = field(ir.F32, "Other", axis)
	}
	s.count(field(ir.Word, "Plain", 0), field(ir.Word, "Hi", 0), one, func(i *ir.Value) {
		s.Block().Idom.Cold = true
		s.candidate(i, center, &shift)
	})
}

// candidate tests the group's candidate number i against the lanes. A plain one has no shift.
func (s *search) candidate(i *ir.Value, center point, shift *point) {
	candidates := s.searchField(ir.Ptr, "Candidates")
	number := s.New(ir.LoadOne, ir.Word, elements(4), candidates, i)
	load := func(as ir.Type, size int, column *ir.Value) *ir.Value {
		return s.New(ir.LoadOne, as, elements(size), column, number)
	}
	optional := func(as ir.Type, column, mask string) *ir.Value {
		index := s.Op(ir.And, number, s.searchField(ir.Word, mask))
		return s.New(ir.LoadOne, as, elements(4), s.searchField(ir.Ptr, column), index)
	}
	var offset point
	for axis := range offset {
		x := load(ir.F32, 4, s.searchWord(ir.Ptr, "Points", axis))
		if shift != nil {
			x = s.Op(ir.Sub, x, shift[axis])
		}
		offset[axis] = s.Op(ir.Sub, x, center[axis])
	}
	reach, wanted := s.radius, s.Bool(true)
	if shift != nil {
		reach = s.Op(ir.Add, reach, optional(ir.F32, "Sizes", "SizeMask"))
		wanted = s.Op(ir.NotEqual, s.Op(ir.And, s.wanted, optional(ir.U32, "Layers", "LayerMask")), s.Int(ir.U32, 0))
	}
	// A radius that is negative, or a size that is NaN, reaches nothing.
	reach = s.Op(ir.Select, s.Op(ir.Less, s.Float(ir.F32, 0), reach), reach, s.Float(ir.F32, 0))
	isNear := s.Op(ir.Less, s.lengthSquared(offset), s.Op(ir.Mul, reach, reach))
	isOther := s.Op(ir.NotEqual, s.self, s.New(ir.LoadOne, ir.I32, elements(4), candidates, i))
	s.visit(s.Op(ir.And, s.Op(ir.And, isNear, isOther), wanted), offset, load)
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
	s.visit(found, offset, func(as ir.Type, size int, column *ir.Value) *ir.Value {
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
func (s *search) visit(isNeighbour *ir.Value, offset point, load loader) {
	s.If(isNeighbour, func() {
		more := s.invoke(s.yield, []value{s.neighbour(offset, load)})
		if s.Block() == nil {
			return
		}
		next := new(ir.Block)
		s.Branch(s.numberIn(more), next, s.done)
		s.Start(next)
	})
}

func (s *search) neighbour(offset point, load loader) value {
	place := record{record{number{offset[0]}, number{offset[1]}, number{offset[2]}}, number{s.lengthSquared(offset)}}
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
