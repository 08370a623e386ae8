package live

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/soa"
)

// A component shows this many rows at most, as a list may have millions of elements.
const rowsPerComponent = 64

// An array of scalars up to this long is one row.
const longestInlineArray = 16

type entityReply struct {
	reference
	Found      bool             `json:"found"`
	Components []componentValue `json:"components"`
}

type componentValue struct {
	Name   string     `json:"name"`
	Fields []fieldRow `json:"fields"`
	Length *int       `json:"length,omitempty"` // of a list
	Cut    bool       `json:"cut,omitempty"`    // it has more rows than these
}

type fieldRow struct {
	Path string `json:"path"` // as in the columns of tables; empty for the whole value

	// Value is JSON as a scene file has it. It travels as text, since a browser would round large integers.
	Value string     `json:"value"`
	Link  *reference `json:"link,omitempty"` // the living entity that the field refers to
}

// answerEntity takes the parameter "id", and perhaps "slot".
func (m *Monitor) answerEntity(r *http.Request) (entityReply, error) {
	id, err := idParameter(r)
	if err != nil {
		return entityReply{}, err
	}
	slot, err := countParameter(r, "slot", 0)
	if err != nil {
		return entityReply{}, err
	}
	answer := entityReply{reference: reference{ID: id}}
	read := func(e soa.Entity) { answer = m.readEntity(e) }
	if err := m.inTurns(r.Context(), findByID(m.world, id, slot, read)); err != nil {
		return entityReply{}, err
	}
	return answer, nil
}

func (m *Monitor) readEntity(e soa.Entity) entityReply {
	answer := entityReply{reference: referenceTo(m.world, e), Found: true}
	encoder := schemajson.Encoder{Assets: m.config.Schedule.Assets(), Full: true}
	for _, schema := range shownComponents(m.world, e) {
		reader := fieldReader{world: m.world, entity: e, encoder: &encoder, value: componentValue{Name: schema.Name()}}
		reader.read("", schema.Root())
		answer.Components = append(answer.Components, reader.value)
	}
	return answer
}

// A fieldReader flattens one component of one entity into rows.
type fieldReader struct {
	world   *soa.World
	entity  soa.Entity
	encoder *schemajson.Encoder // whose Err is ignored: a value that no file could hold is still worth seeing
	value   componentValue
}

// read adds the rows of a field and of all within it.
func (r *fieldReader) read(path string, f soa.Field) {
	switch {
	case f.Hidden() || f.Kind() == soa.Opaque:
	case len(r.value.Fields) == rowsPerComponent:
		r.value.Cut = true
	case f.Kind() == soa.Slice:
		length := f.Len(r.entity)
		r.value.Length = &length
		for i := range min(length, rowsPerComponent+1) {
			r.read(strconv.Itoa(i), f.Element(i))
		}
	case isScalar(f) || fitsOneRow(f):
		r.value.Fields = append(r.value.Fields, r.row(path, f))
	default:
		r.readParts(path, f)
	}
}

func (r *fieldReader) readParts(path string, f soa.Field) {
	if path != "" {
		path += "."
	}
	for _, part := range f.Fields() {
		if r.value.Cut {
			return
		}
		key := part.Key()
		if f.Kind() == soa.Array {
			key = part.Name()
		}
		r.read(path+key, part)
	}
}

func (r *fieldReader) row(path string, f soa.Field) fieldRow {
	row := fieldRow{Path: path}
	switch {
	case f.Kind() == soa.String:
		row.Value = string(r.encoder.Text(nil, shortened(f.Text(r.entity))))
	case f.Kind() == soa.EntityRef && r.world.Alive(f.Entity(r.entity)):
		link := referenceTo(r.world, f.Entity(r.entity))
		row.Link = &link
		row.Value = strconv.FormatUint(link.ID, 10)
	default:
		row.Value = string(r.encoder.Append(nil, schemajson.New(f), r.entity))
	}
	return row
}

func isScalar(f soa.Field) bool { return f.Kind() >= soa.Bool && f.Kind() <= soa.AssetRef }

// fitsOneRow reports whether a field is a vector or a short array of numbers, all of which the encoder would write.
func fitsOneRow(f soa.Field) bool {
	short := f.Kind() == soa.Vector || f.Kind() == soa.Array && f.Type().Len() <= longestInlineArray
	return short && !slices.ContainsFunc(f.Fields(), func(part soa.Field) bool {
		number := part.Kind() >= soa.Bool && part.Kind() <= soa.Enum
		return !number || part.Hidden() || !part.Saved()
	})
}
