package skein

// This file says which entity and component each row and column of a CSV file stands for. Package numcsv reads and
// writes the text.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/skein/skein/internal/format/numcsv"
	"github.com/skein/skein/internal/platform/machine"
	"github.com/skein/skein/internal/schema/vector"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Table is a CSV file of state, with a row for each entity.
type Table struct {
	name string       // of the file
	data numcsv.Table // the columns that the scenario asked for
}

// Name returns the file's name, for messages.
func (t *Table) Name() string { return t.name }

// Column returns one of the columns that the [Recipe] named, and whether the file has it.
func (t *Table) Column(name string) ([]float32, bool) {
	column, ok := t.data.Columns[name]
	return column, ok
}

// Vec3s returns the columns prefix+"x", "y" and "z", with zeros for any that is missing.
func (t *Table) Vec3s(prefix string) vec.Vec3s {
	columns := t.data.Group(prefix+"x", prefix+"y", prefix+"z")
	return vec.Vec3s{X: columns[0], Y: columns[1], Z: columns[2]}
}

// Loaded returns, during set-up, the file of state to start from, or nil.
func (s *Stage) Loaded() *Table { return s.loaded }

// readTable reads the file of state, whose rows then are the number of entities.
func (s *Stage) readTable(options Options, capacity machine.Capacity) error {
	wanted := numcsv.Options{
		Required: s.scenario.columns,
		Optional: s.scenario.optionalColumns,
		MaxRows:  capacity.Most,
		TooMany:  capacity.Why,
	}
	if wanted.Required == nil {
		wanted.Required = []string{"x", "y", "vx", "vy"}
		wanted.Optional = []string{"z", "vz"}
	}
	name := cmp.Or(options.LoadName, "the CSV file")
	data, err := numcsv.Read(name, options.Load, wanted)
	if err != nil {
		return err
	}
	if options.Entities != nil && *options.Entities != data.Rows {
		return fmt.Errorf("%s has %d rows, but %d entities were asked for; leave the count out",
			name, data.Rows, *options.Entities)
	}
	if len(data.Ignored) > 0 {
		s.log.Warn(fmt.Sprintf("%s: ignoring extra columns: %s", name, data.ListIgnored()))
	}
	s.entities = data.Rows
	s.loaded = &Table{name: name, data: *data}
	return nil
}

// Movers returns the entities that have a position and a velocity, in the order in which
// they were spawned. Those may be the program's own components, with fields x, y and perhaps z.
func (s *Stage) Movers() []soa.Entity {
	motion, found := vector.FindMotion(s.world)
	if !found {
		return nil
	}
	entities := new(soa.Query).With(motion.Position.Schema, motion.Velocity.Schema).AppendEntities(nil)

	type numbered struct {
		number uint64
		entity soa.Entity
	}
	sorted := make([]numbered, len(entities))
	for i, e := range entities {
		number, _ := s.world.SpawnNumber(e)
		sorted[i] = numbered{number: number, entity: e}
	}
	slices.SortFunc(sorted, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })
	for i := range sorted {
		entities[i] = sorted[i].entity
	}
	return entities
}

// loadMotion gives each mover the position and the velocity of its row.
func (s *Stage) loadMotion() error {
	movers := s.Movers()
	if len(movers) != s.entities {
		return fmt.Errorf(
			"the scenario %q cannot load %s: for its %d rows it made %d entities with a position and a velocity",
			s.scenario.name, s.loaded.name, s.entities, len(movers))
	}
	motion, _ := vector.FindMotion(s.world)
	positions := s.loaded.Vec3s("")
	velocities := s.loaded.Vec3s("v")
	for i, e := range movers {
		err := errors.Join(motion.Position.Set(e, positions.At(i)), motion.Velocity.Set(e, velocities.At(i)))
		if err != nil {
			return fmt.Errorf("%s: row %d: %w", s.loaded.name, i+1, err)
		}
	}
	return nil
}

// dumper is the arguments of [Stage.OnDump].
type dumper struct {
	columns []string
	rows    func(row func(values ...float32))
}

// OnDump says how to write the state as CSV: rows must call row once for each entity, with
// a value for each column. The default is the x, y, z, vx, vy and vz of [Stage.Movers].
func (s *Stage) OnDump(columns []string, rows func(row func(values ...float32))) {
	s.dump = &dumper{columns: columns, rows: rows}
}

// CanDump reports whether the scenario has state for [Stage.Dump] to write.
func (s *Stage) CanDump() bool {
	_, moves := vector.FindMotion(s.world)
	return s.dump != nil || moves
}

// Dump writes the state as CSV, with the digits to restore each number exactly.
func (s *Stage) Dump(w io.Writer) error {
	if s.dump != nil {
		return numcsv.WriteRows(w, s.dump.columns, s.dump.rows)
	}
	return numcsv.WriteRows(w, []string{"x", "y", "z", "vx", "vy", "vz"}, s.dumpMotion)
}

func (s *Stage) dumpMotion(row func(values ...float32)) {
	movers := s.Movers()
	motion, _ := vector.FindMotion(s.world)
	buffer := make([]float32, 0, 6) // listing the arguments would allocate for each row
	for _, e := range movers {
		p, v := motion.Position.Get(e), motion.Velocity.Get(e)
		row(append(buffer, p.X, p.Y, p.Z, v.X, v.Y, v.Z)...)
	}
}
