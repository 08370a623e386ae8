package skein

// This file is a stage's side of loading and dumping tables. Package tabular says which entity and field each row and
// column stands for.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/internal/format/tablefile"
	"github.com/skein/skein/internal/platform/machine"
	"github.com/skein/skein/internal/schema/tabular"
	"github.com/skein/skein/internal/schema/vector"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Table is a file of state, with a row for each entity.
type Table struct {
	name    string // of the file
	file    *tabular.Import
	columns map[string][]float32 // those that set-up may take; nil until they are read
}

// Name returns the file's name, for messages.
func (t *Table) Name() string { return t.name }

// Column returns one of the columns that the [Recipe] named, and whether the file has it.
func (t *Table) Column(name string) ([]float32, bool) {
	if t.columns == nil {
		t.columns = t.file.ReadMotion()
	}
	column, ok := t.columns[name]
	return column, ok
}

// Vec3s returns the columns prefix+"x", "y" and "z", with zeros for any that is missing.
func (t *Table) Vec3s(prefix string) vec.Vec3s {
	axis := func(name string) []float32 {
		if column, ok := t.Column(prefix + name); ok {
			return column
		}
		return make([]float32, t.file.Rows)
	}
	return vec.Vec3s{X: axis("x"), Y: axis("y"), Z: axis("z")}
}

// Box returns the lowest and the highest corner of the simulation box that an XYZ file or a LAMMPS dump states. It
// reports false if the file states none, or one that is not rectangular.
func (t *Table) Box() (lo, hi vec.Vec3, ok bool) {
	corner := func(c [3]float64) vec.Vec3 { return vec.Vec3{X: float32(c[0]), Y: float32(c[1]), Z: float32(c[2])} }
	lo, hi = corner(t.file.Box.Lo), corner(t.file.Box.Hi)
	return lo, hi, lo.X < hi.X && lo.Y < hi.Y
}

// Loaded returns, during set-up, the file of state to start from, or nil.
func (s *Stage) Loaded() *Table { return s.loaded }

// readTable opens the file of state, whose rows then are the number of entities.
func (s *Stage) readTable(options Options, capacity machine.Capacity) error {
	wanted := tabular.Options{
		Name:     cmp.Or(options.LoadName, "the CSV file"),
		Renames:  options.LoadColumns,
		Frame:    options.LoadFrame,
		Capacity: capacity,
		Log:      s.log,
	}
	takesColumns := s.scenario.columns != nil
	if takesColumns {
		wanted.Required = s.scenario.columns
		wanted.Optional = s.scenario.optionalColumns
	}
	file, err := tabular.Open(options.Load, wanted)
	if err != nil {
		return err
	}
	if options.Entities != nil && *options.Entities != file.Rows {
		return fmt.Errorf("%s has %d rows, but %d entities were asked for; leave the count out",
			wanted.Name, file.Rows, *options.Entities)
	}
	s.entities = file.Rows
	s.loaded = &Table{name: wanted.Name, file: file}
	if takesColumns {
		s.loaded.columns = file.Columns
	}
	return nil
}

// Movers returns the entities that have a position and a velocity, in the order in which
// they were spawned. Those may be the program's own components, with fields x, y and perhaps z.
func (s *Stage) Movers() (entities []soa.Entity) {
	motion, found := vector.FindMotion(s.world)
	if !found {
		return nil
	}
	for batch := range new(soa.Query).With(motion.Position.Schema, motion.Velocity.Schema).InSpawnOrder() {
		entities = append(entities, batch...)
	}
	return entities
}

// dumper is the arguments of [Stage.OnDump].
type dumper struct {
	columns []string
	rows    func(row func(values ...float32))
}

// OnDump replaces the default columns of a dump: rows must call row once for each entity, with a value for each column.
// Components and their fields need no such function, and keep their own types; see [Stage.WriteTable].
func (s *Stage) OnDump(columns []string, rows func(row func(values ...float32))) {
	s.dump = &dumper{columns: columns, rows: rows}
}

// CanDump reports whether the scenario has state for [Stage.Dump] to write.
func (s *Stage) CanDump() bool {
	_, placed := vector.Find(s.world, "position")
	return s.dump != nil || placed
}

// Dump writes the default columns as CSV, with the digits to restore each number exactly. Those are the x, y, z, vx, vy
// and vz of [Stage.Movers], or if there are none the x, y and z of what has a position.
func (s *Stage) Dump(w io.Writer) error { return s.WriteTable(w, "") }

// WriteTable writes the entities as a table. Each column names a component or a field, such as "position" or
// "cell.age", or is "all". There is a row for each entity that has the first. With no columns it writes those of
// [Stage.Dump]. Call it between frames.
//
// The name is that of the file, and only chooses the format: it ends in ".parquet", ".xyz" or ".gz" for gzipped CSV,
// and otherwise means CSV.
func (s *Stage) WriteTable(w io.Writer, name string, columns ...string) (err error) {
	kind := tablefile.KindOf(name)
	if s.dump != nil && len(columns) == 0 {
		return s.writeOwnDump(w, kind)
	}
	export, err := tabular.NewExport(s.schedule, tabular.Choice{Names: columns})
	if err != nil {
		return err
	}
	format, err := kind.Format(export.Columns())
	if err != nil {
		return err
	}
	out := table.NewWriter(w, export.Columns(), format, s.config.Workers, table.Position{})
	s.onPool(func(worker *jobs.Worker) { err = export.WriteFrame(worker, out) })
	return cmp.Or(out.Close(), err)
}

// writeOwnDump writes the rows of the function from OnDump.
func (s *Stage) writeOwnDump(w io.Writer, kind tablefile.Kind) (err error) {
	if len(s.dump.columns) == 0 {
		return errors.New("OnDump was given no columns")
	}
	var columns []table.Column
	for _, name := range s.dump.columns {
		columns = append(columns, table.Column{Name: name, Type: table.Float32})
	}
	format, err := kind.Format(columns)
	if err != nil {
		return err
	}
	out := table.NewWriter(w, columns, format, s.config.Workers, table.Position{})
	defer func() { err = out.Close() }()
	if kind == tablefile.XYZ { // which states the count first
		rows := 0
		s.dump.rows(func(...float32) { rows++ })
		out.BeginFrame(tabular.FrameOf(s.schedule, rows))
	}
	s.dump.rows(func(values ...float32) {
		if len(values) != len(columns) {
			panic(fmt.Sprintf("skein: a dumped row has %d values for %d columns; pass one for each",
				len(values), len(columns)))
		}
		batch, row := out.Grow(1)
		for i, x := range values {
			batch.Values[i].Bits[row] = uint64(math.Float32bits(x))
		}
	})
	return nil
}
