package tabular

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// A match is a field, and the file's column that holds it.
type match struct {
	field
	column int
}

// bookkeeping is the columns that say which row is which. A file may have them with no warning.
var bookkeeping = slices.Concat(table.IDColumns, table.FrameColumns, []string{"element"})

// match pairs the world's fields with the file's columns, in the file's order. It warns of the columns that are left.
func (im *Import) match(fields []field) ([]match, error) {
	header := im.file.Columns()
	var matches []match
	used := map[int]bool{}
	// The coordinates come first, as their short names could be those of components too.
	coordinates := slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return !f.isMotion() })
	for _, f := range slices.Concat(coordinates, fields) {
		column, err := im.columnOf(f)
		if err != nil {
			return nil, im.inHeader(err)
		}
		if column >= 0 && !used[column] && im.couldHold(column, f) {
			matches = append(matches, match{field: f, column: column})
			used[column] = true
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return a.column - b.column })

	if err := im.checkRenames(fields, used); err != nil {
		return nil, err
	}
	var ignored []string
	for column, name := range header {
		known := used[column] || slices.Contains(im.taken, column) || column == im.file.Column
		isFlat := !known && (name == "z" || name == "vz") && im.isAllZero(column) // as a flat world's dump has
		if !known && name != "" && !isFlat && !slices.Contains(bookkeeping, table.Key(name)) {
			ignored = append(ignored, name)
		}
	}
	if err := im.checkEnough(fields, matches, len(ignored) > 0); err != nil {
		return nil, err
	}
	if len(ignored) > 0 {
		im.warn("ignoring extra columns: %s", table.List(ignored))
	}
	return matches, nil
}

func (im *Import) isAllZero(column int) bool {
	var parser table.Parser
	return im.file.Scan([]int{column}, func(row *table.Row) error {
		if x, err := parser.Float(row.Cells[0], 64); x != 0 || err != nil {
			return io.EOF
		}
		return nil
	}) == nil
}

// couldHold is false for a column that only shares the name of a tag or a link, as its first cell shows. A column
// "boid" that numbers the boids would otherwise take the tag from number 0.
func (im *Import) couldHold(column int, f field) bool {
	if _, asked := im.names.Renames[table.Key(f.name)]; asked || !f.isTag() && f.Kind() != soa.EntityRef {
		return true
	}
	could := true
	_ = im.file.Scan([]int{column}, func(row *table.Row) error { // loading reports any fault
		var parser table.Parser
		_, notNumber := parser.Int(row.Cells[0])
		if f.isTag() {
			could = notNumber != nil
		} else {
			could = notNumber == nil || row.Cells[0].Empty
		}
		return io.EOF
	})
	return could
}

// columnOf returns -1 for a field that the file lacks.
func (im *Import) columnOf(f field) (int, error) {
	header := im.file.Columns()
	if column, err := im.names.Find(header, f.name+valueSuffix); column >= 0 {
		return column, err
	}
	column, err := im.names.Find(header, f.name)
	if column < 0 && f.isMotion() {
		column, err = im.names.Find(header, f.path)
	}
	_, renamed := im.names.Renames[table.Key(f.name)]
	if isTrajectory := im.file.Column >= 0 && table.Key(header[im.file.Column]) == "step"; isTrajectory && !renamed {
		if column == im.file.Column || table.Key(f.name) == "id" { // those are not the component's
			return -1, nil
		}
	}
	return column, err
}

// checkRenames refuses a name that is no field's.
func (im *Import) checkRenames(fields []field, used map[int]bool) error {
	for _, name := range slices.Sorted(maps.Keys(im.names.Renames)) {
		column, _ := im.names.Find(im.file.Columns(), name) // Open has found it
		if !used[column] && !slices.Contains(im.taken, column) && !slices.Contains(bookkeeping, name) {
			return fmt.Errorf("--column names %q, which is no field; the components are %s",
				name, componentNames(fields))
		}
	}
	return nil
}

// checkEnough refuses a file that has nothing for the world, or whose other columns may be coordinates under
// other names.
func (im *Import) checkEnough(fields []field, matches []match, ignoresSome bool) error {
	if len(im.options.Required) > 0 {
		return nil
	}
	header := im.file.Columns()
	var needed []string
	for _, f := range fields {
		if f.isMotion() && slices.Contains(motionNames, f.name) {
			needed = append(needed, f.name)
		}
	}
	missing := im.names.Missing(header, needed)
	switch {
	case len(matches) == 0 && len(needed) == 0:
		return im.inHeader(fmt.Errorf("no column of %s is a field of the components %s; "+
			"say which is which with --column NAME=HEADER", table.List(header), componentNames(fields)))
	case len(matches) == 0 || ignoresSome && len(missing) > 0 && len(missing) < len(needed):
		return im.lacks(header, missing, needed)
	}
	return nil
}

// entitiesFor returns the entities that the rows stand for, in the order of their spawning. Those are the first of
// these to be as many as the rows: the movers, those with the first column's component, and all.
func (im *Import) entitiesFor(s *systems.Schedule, matches []match) ([]soa.Entity, error) {
	type candidate struct {
		query *soa.Query
		what  string
	}
	var candidates []candidate
	if q := movers(s.World()); q != nil && slices.ContainsFunc(matches, func(m match) bool { return m.isMotion() }) {
		candidates = append(candidates, candidate{query: q, what: "with a position and a velocity"})
	}
	first := matches[0].component
	candidates = append(candidates,
		candidate{query: subjects(s, first), what: "with the component " + first.Name()},
		candidate{query: subjects(s), what: "in all"})

	var made []string
	for _, c := range candidates {
		if n := c.query.Count(); n != im.Rows {
			made = append(made, fmt.Sprintf("%d entities %s", n, c.what))
			continue
		}
		entities := make([]soa.Entity, 0, im.Rows)
		for batch := range c.query.InSpawnOrder() {
			entities = append(entities, batch...)
		}
		return entities, nil
	}
	return nil, fmt.Errorf("the scenario cannot load it: for its %d rows it made %s", im.Rows, strings.Join(made, ", "))
}
