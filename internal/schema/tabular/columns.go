package tabular

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/internal/schema/vector"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// ErrNoPosition says that a world has nothing for the default columns.
var ErrNoPosition = errors.New("nothing has a position")

// Choice says which columns to export.
type Choice struct {
	// Names are components and fields, and may include "id" and "all". The rows are the entities that have the first.
	// With no names, the columns are the position and the velocity, of the entities that have both.
	Names []string

	Timed   bool     // the columns step and id come first
	Earlier []string // the columns that "all" came to, in a table that is being continued
}

// NewExport returns an export of a schedule's world.
func NewExport(s *systems.Schedule, choice Choice) (*Export, error) {
	x := &Export{schedule: s}
	if choice.Timed {
		x.add(table.Column{Name: "step", Type: table.Int, Size: 8, IsStep: true}, x.gatherStep)
		x.addID()
	}
	fields := fieldsOf(s.World())
	if len(choice.Names) == 0 {
		return x, x.addMotion(fields, choice.Timed)
	}
	for _, name := range choice.Names {
		if err := x.addNamed(fields, strings.TrimSpace(name), choice.Earlier); err != nil {
			return nil, err
		}
	}
	if x.rows == nil {
		x.rows = subjects(s)
	}
	return x, nil
}

func (x *Export) addNamed(fields []field, name string, earlier []string) error {
	chosen := named(fields, name)
	switch {
	case len(chosen) > 0:
		if x.rows == nil {
			x.rows = subjects(x.schedule, chosen[0].component)
			x.required = []soa.Schema{chosen[0].component}
		}
	case strings.EqualFold(name, "id"):
		x.addID()
	case strings.EqualFold(name, "all"):
		x.addID()
		if x.rows == nil {
			x.rows = subjects(x.schedule)
		}
		chosen = x.worthExporting(fields)
		if earlier != nil {
			chosen = slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
				return !slices.Contains(earlier, f.name)
			})
		}
	default:
		return x.unknown(fields, name)
	}
	for _, f := range chosen {
		x.addField(f)
	}
	return nil
}

func (x *Export) unknown(fields []field, name string) error {
	componentName, _, _ := strings.Cut(name, ".")
	if within := named(fields, componentName); len(within) > 0 {
		var paths []string
		for _, f := range within {
			paths = append(paths, f.path)
		}
		return fmt.Errorf("there is no field %q; choose from %s", name, table.List(paths))
	}
	if _, exists := x.schedule.World().Schema(componentName); exists {
		return fmt.Errorf("%q is a singleton, or is not saved, so no entity has a value of it to write", componentName)
	}
	return fmt.Errorf("there is no component %q; choose from all, id, %s", name, componentNames(fields))
}

// worthExporting returns the fields for "all". A component that no entity has may still come later, so it is
// left out only if it is the engine's own, or belongs to other entities than the rows.
func (x *Export) worthExporting(fields []field) (worth []field) {
	held := map[soa.Schema]bool{}
	for _, c := range x.schedule.World().Schemas() {
		if c.Storage() == soa.InSingleton || c.Is(soa.Hidden) {
			continue
		}
		holders := new(soa.Query).With(c).Count()
		_, isEngines := engineWorld().Schema(c.Name())
		amongRows := subjects(x.schedule, x.required...).With(c).Count()
		held[c] = amongRows > 0 || holders == 0 && !isEngines
	}
	for _, f := range fields {
		if held[f.component] && !f.Hidden() {
			worth = append(worth, f)
		}
	}
	return worth
}

// addMotion adds the default columns. A timed export keeps the velocity although no entity has one yet.
func (x *Export) addMotion(fields []field, timed bool) error {
	w := x.schedule.World()
	position, placed := vector.Find(w, "position")
	if !placed {
		return ErrNoPosition
	}
	names := []string{"x", "y", "z", "vx", "vy", "vz"}
	x.rows = movers(w)
	still := subjects(x.schedule, position.Schema)
	if x.rows == nil || !timed && x.rows.Count() == 0 && still.Count() > 0 {
		x.rows = still
		names = names[:3]
	}
	for _, name := range names {
		i := slices.IndexFunc(fields, func(f field) bool { return f.isMotion() && f.name == name })
		if i < 0 {
			x.add(table.Column{Name: name, Type: table.Float32}, gatherZeros)
			continue
		}
		x.required = append(x.required, fields[i].component)
		x.addField(fields[i])
	}
	return nil
}

func (x *Export) addID() {
	if !x.has("id") {
		x.add(table.Column{Name: "id", Type: table.Int, Size: 8, IsID: true}, x.gatherIDs)
	}
}

// valueSuffix follows the name of a component whose column would clash with another, such as id.
const valueSuffix = ".value"

func (x *Export) addField(f field) {
	if slices.Contains(x.fields, f) {
		return
	}
	x.fields = append(x.fields, f)
	column := table.Column{
		Name:     f.name,
		Size:     int(f.Type().Size()),
		Optional: !slices.Contains(x.required, f.component),
	}
	for x.has(column.Name) {
		column.Name += valueSuffix
	}
	gather := func(entities []soa.Entity, into table.Values) {
		private.Of(x.schedule.World()).GatherBits(f.Field, entities, into.Bits, into.Missing)
	}
	switch kind := f.Kind(); {
	case f.isTag():
		column = table.Column{Name: column.Name, Type: table.Bool}
		gather = f.gatherPresence
	case kind == soa.Bool:
		column.Type = table.Bool
	case kind == soa.Int:
		column.Type = table.Int
	case kind == soa.Uint:
		column.Type = table.Uint
	case kind == soa.Float && f.Type().Size() == 4:
		column.Type = table.Float32
	case kind == soa.Float:
		column.Type = table.Float64
	case kind == soa.EntityRef:
		column = table.Column{Name: column.Name, Type: table.Int, Size: 8, Optional: true}
		gather = x.linkGatherer(f)
	default:
		column.Type = table.Text
		gather = x.textGatherer(f)
	}
	x.add(column, gather)
}

func (x *Export) add(column table.Column, gather gatherFunc) {
	x.columns = append(x.columns, column)
	x.gathers = append(x.gathers, gather)
}

func (x *Export) has(name string) bool {
	return slices.ContainsFunc(x.columns, func(c table.Column) bool { return table.Key(c.Name) == table.Key(name) })
}
