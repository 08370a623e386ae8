package live

import (
	"encoding/binary"
	"math"
	"net/http"
	"reflect"

	"github.com/skein/skein/internal/display/colorby"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/internal/schema/vector"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

const (
	// The map shows this many entities at most.
	mapPoints = 10_000

	// To find them, it looks at this many slots at most.
	mapProbes = 4 * mapPoints
)

// A sample is some of the entities that have a position. Each column has an element for each.
type sample struct {
	total    int // how many have a position
	entities []soa.Entity
	ids      []uint64
	axes     [][]float64 // x, y and perhaps z
	color    *colorby.Reader
	values   []float64 // NaN where an entity lacks the field
	err      error
}

// mapReply has its columns as little-endian float64s, which cost far less than decimals, and can hold NaN.
type mapReply struct {
	Total int      `json:"total"`
	IDs   []byte   `json:"ids"`
	Slots []byte   `json:"slots"`
	Axes  [][]byte `json:"axes"`

	// These are set only if a field was asked for.
	Values     []byte   `json:"values,omitempty"`
	Categories []string `json:"categories,omitempty"`
	Palette    []string `json:"palette,omitempty"`
	Precision  float64  `json:"precision,omitempty"`
}

// answerMap takes the parameter "color", which names a field or is absent.
func (m *Monitor) answerMap(r *http.Request) (mapReply, error) {
	field := r.URL.Query().Get("color")
	s, err := betweenFrames(r.Context(), m, func() sample { return m.takeSample(field) })
	if err != nil {
		return mapReply{}, err
	}
	if s.err != nil {
		return mapReply{}, badRequest("%v", s.err)
	}

	answer := mapReply{
		Total: s.total,
		IDs:   packed(s.ids, func(id uint64) float64 { return float64(id) }),
		Slots: packed(s.entities, func(e soa.Entity) float64 { return float64(slotOf(e)) }),
	}
	same := func(x float64) float64 { return x }
	for _, coordinates := range s.axes {
		answer.Axes = append(answer.Axes, packed(coordinates, same))
	}
	if s.color != nil {
		answer.Values = packed(s.values, same)
		answer.Categories = s.color.Categories()
		answer.Palette = s.color.Palette()
		answer.Precision = s.color.Precision()
	}
	return answer, nil
}

func packed[T any](column []T, number func(element T) float64) []byte {
	bytes := make([]byte, 0, 8*len(column))
	for _, element := range column {
		bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(number(element)))
	}
	return bytes
}

// takeSample reads all in one turn, so that the map shows a single step.
func (m *Monitor) takeSample(field string) (s sample) {
	s.color, s.err = m.colorReader(field)
	position, found := vector.Find(m.world, "position")
	if s.err != nil || !found {
		return s
	}
	if m.positioned == nil {
		m.positioned = m.world.NewAccess().Query().With(position.Schema)
	}
	s.total = m.positioned.Count()
	s.entities = m.chooseEntities(position.Schema, s.total)

	s.ids = make([]uint64, len(s.entities))
	for i, e := range s.entities {
		s.ids[i] = idOf(m.world, e)
	}
	for _, axis := range position.Axes() {
		s.axes = append(s.axes, vector.GatherFloats(m.world, axis, s.entities))
	}
	placeChildren(m.world, s.entities, s.axes)
	if s.color != nil {
		s.values = s.color.Values(s.entities)
	}
	return s
}

// placeChildren replaces the position of an entity that has a parent, which is in the parent's space, with the origin
// of its world matrix. It finds both components by name, since package transform would register them if asked.
func placeChildren(world *soa.World, entities []soa.Entity, axes [][]float64) {
	parent, hasParents := world.Schema("parent")
	matrix, hasMatrices := world.Schema("matrix")
	if !hasParents || !hasMatrices || matrix.Storage() != soa.InWhole {
		return
	}
	if matrix.Root().Type() != reflect.TypeFor[vec.Affine]() {
		return
	}
	origin, _ := matrix.Field("Origin")
	coordinates := origin.Fields()
	for i, e := range entities {
		if !parent.Has(e) || !matrix.Has(e) {
			continue
		}
		for axis := range axes {
			axes[axis][i] = coordinates[axis].Float(e)
		}
	}
}

// colorReader returns nil for no field. It keeps the last reader, since finding a field goes through all schemas.
func (m *Monitor) colorReader(field string) (*colorby.Reader, error) {
	if field == "" {
		return nil, nil
	}
	if field != m.colorName {
		reader, err := colorby.NewReader(m.world, field)
		if err != nil {
			return nil, err
		}
		m.color = reader
		m.colorName = field
	}
	return m.color, nil
}

// chooseEntities returns all that have a position, or if they are too many a stratified sample: one slot from each
// run of slots. Entities keep their slots, so the same ones are chosen each time, and the map does not flicker.
func (m *Monitor) chooseEntities(position soa.Schema, total int) []soa.Entity {
	chosen := make([]soa.Entity, 0, min(total, mapPoints))
	if total <= mapPoints {
		return m.positioned.AppendEntities(chosen)
	}
	slots := private.Of(m.world)
	end := slots.Slots()
	stride := max((total+mapPoints-1)/mapPoints, (end+mapProbes-1)/mapProbes)
	for first := 0; first < end && len(chosen) < mapPoints; first += stride {
		e, used := slots.EntityAt(first + jitter(first)%stride)
		if used && position.Has(e) {
			chosen = append(chosen, e)
		}
	}
	return chosen
}

// jitter is a hash. An even stride would fall in step with a lattice, or with kinds that were spawned in turns.
func jitter(n int) int {
	x := uint64(n) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return int(x >> 33)
}
