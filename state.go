package skein

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/skein/skein/internal/format/numcsv"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// Table is a CSV file of state, with a row for each entity.
type Table struct {
	name    string
	columns map[string][]float32
}

// Name returns the file's name, for messages.
func (t *Table) Name() string { return t.name }

// Column returns one of the columns that the [Recipe] named, and whether the file has it.
func (t *Table) Column(name string) ([]float32, bool) {
	column, ok := t.columns[name]
	return column, ok
}

// Vec3s returns the columns prefix+"x", "y" and "z", with zeros for any that is missing.
func (t *Table) Vec3s(prefix string) vec.Vec3s {
	x, y, z := t.columns[prefix+"x"], t.columns[prefix+"y"], t.columns[prefix+"z"]
	fill := func(column []float32) []float32 {
		return append(column, make([]float32, max(len(x), len(y), len(z))-len(column))...)
	}
	return vec.Vec3s{X: fill(x), Y: fill(y), Z: fill(z)}
}

// Loaded returns, during set-up, the file of state to start from, or nil.
func (s *Stage) Loaded() *Table { return s.loaded }

func (s *Stage) load(options Options, most int, why string) error {
	name, wanted := cmp.Or(options.LoadName, "the CSV file"), numcsv.Options{Required: s.scenario.columns, Optional: s.scenario.optional, MaxRows: most, TooMany: why}
	if wanted.Required == nil {
		wanted.Required, wanted.Optional = []string{"x", "y", "vx", "vy"}, []string{"z", "vz"}
	}
	table, err := numcsv.Read(name, options.Load, wanted)
	if err != nil {
		return err
	}
	if options.Entities != nil && *options.Entities != table.Rows {
		return fmt.Errorf("%s has %d rows, but %d entities were asked for; leave the count out", name, table.Rows, *options.Entities)
	}
	if ignored := table.Ignored; len(ignored) > 0 {
		list := strings.Trim(fmt.Sprintf("%.40q", ignored[:min(len(ignored), 20)]), "[]")
		if len(ignored) > 20 {
			list += fmt.Sprintf(" and %d more", len(ignored)-20)
		}
		s.log.Warn(fmt.Sprintf("%s: ignoring extra columns: %s", name, list))
	}
	s.entities, s.loaded = table.Rows, &Table{name, table.Columns}
	return nil
}

// Movers returns the entities that have a position and a velocity, in the order in which
// they were spawned.
func (s *Stage) Movers() []soa.Entity {
	if _, ok := s.world.Schema("velocity"); !ok {
		return nil
	}
	type numbered struct {
		number uint64
		entity soa.Entity
	}
	m := transform.MotionOf(s.world)
	entities := new(soa.Query).With(m.Position, m.Velocity).AppendEntities(nil)
	sorted := make([]numbered, len(entities))
	for i, e := range entities {
		sorted[i].number, _ = s.world.SpawnNumber(e)
		sorted[i].entity = e
	}
	slices.SortFunc(sorted, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })
	for i := range sorted {
		entities[i] = sorted[i].entity
	}
	return entities
}

func (s *Stage) loadMotion() error {
	movers := s.Movers()
	if len(movers) != s.entities {
		return fmt.Errorf("the scenario %q cannot load %s: for its %d rows it made %d entities with a position and a velocity", s.scenario.name, s.loaded.name, s.entities, len(movers))
	}
	m, positions, velocities := transform.MotionOf(s.world), s.loaded.Vec3s(""), s.loaded.Vec3s("v")
	for i, e := range movers {
		m.Position.Set(e, positions.At(i))
		m.Velocity.Set(e, velocities.At(i))
	}
	return nil
}

type dumper struct {
	columns []string
	rows    func(row func(values ...float32))
}

// OnDump says how to write the state as CSV: rows must call row once for each entity, with
// a value for each column. The default is the x, y, z, vx, vy and vz of [Stage.Movers].
func (s *Stage) OnDump(columns []string, rows func(row func(values ...float32))) {
	s.dump = &dumper{columns, rows}
}

// CanDump reports whether the scenario has state for [Stage.Dump] to write.
func (s *Stage) CanDump() bool {
	_, moves := s.world.Schema("velocity")
	return moves || s.dump != nil
}

// Dump writes the state as CSV, with the digits to restore each number exactly.
func (s *Stage) Dump(w io.Writer) error {
	dump := cmp.Or(s.dump, &dumper{[]string{"x", "y", "z", "vx", "vy", "vz"}, s.dumpMotion})
	out := numcsv.NewWriter(w, dump.columns...)
	dump.rows(func(values ...float32) {
		if len(values) != len(dump.columns) {
			panic(fmt.Sprintf("skein: a dumped row has %d values for %d columns; pass one for each", len(values), len(dump.columns)))
		}
		out.Float32(values...)
		out.EndRow()
	})
	return out.Flush()
}

func (s *Stage) dumpMotion(row func(values ...float32)) {
	movers := s.Movers()
	if len(movers) == 0 {
		return
	}
	m, values := transform.MotionOf(s.world), make([]float32, 0, 6)
	for _, e := range movers {
		p, _ := m.Position.Get(e)
		v, _ := m.Velocity.Get(e)
		row(append(values, p.X, p.Y, p.Z, v.X, v.Y, v.Z)...)
	}
}
