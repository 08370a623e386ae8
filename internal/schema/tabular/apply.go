package tabular

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// Apply sets the fields of a world that has been set up, from the columns that set-up has not taken.
func (im *Import) Apply(s *systems.Schedule) error {
	err := im.apply(s)
	if im.csv != nil {
		for _, doubt := range im.csv.Doubts() {
			im.warn("%s", doubt)
		}
	}
	return im.describe(err)
}

func (im *Import) apply(s *systems.Schedule) error {
	fields := fieldsOf(s.World())
	matches, err := im.match(fields)
	if err != nil {
		return err
	}
	left := slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return slices.Contains(im.taken, m.column) })
	if len(left) == 0 {
		return nil
	}
	l := &loader{Import: im, schedule: s, world: s.World()}
	if l.entities, err = im.entitiesFor(s, matches); err != nil {
		if len(im.options.Required) == 0 {
			return err
		}
		im.warn("ignoring the columns beyond those of set-up, as %v", err)
		return nil
	}
	l.group(left, fields)
	if err := l.readIDs(left); err != nil {
		return err
	}
	if err := im.file.Scan(l.wanted, l.loadRow); err != nil {
		return err
	}
	for _, g := range l.groups {
		if g.removed > 0 {
			im.warn("%d rows have no %s, so their entities have lost it", g.removed, g.component.Name())
		}
	}
	return nil
}

// A loader is one call of Apply.
type loader struct {
	*Import
	schedule *systems.Schedule
	world    *soa.World
	entities []soa.Entity // by row
	byID     map[uint64]soa.Entity
	groups   []*group
	wanted   []int // the columns of the groups in turn
	parser   table.Parser
	row      int // the next
}

// A group is the columns of one component.
type group struct {
	component soa.Schema
	matches   []match
	zeroed    []field // a z that the file lacks, since a table of x and y is flat
	mayBeBare bool    // empty cells can be its value, as they are for text and links
	removed   int     // from how many entities
}

func (l *loader) group(matches []match, fields []field) {
	for _, m := range matches {
		i := slices.IndexFunc(l.groups, func(g *group) bool { return g.component == m.component })
		if i < 0 {
			i = len(l.groups)
			l.groups = append(l.groups, &group{component: m.component, mayBeBare: true})
		}
		g := l.groups[i]
		g.matches = append(g.matches, m)
		g.mayBeBare = g.mayBeBare && slices.Contains([]soa.Kind{soa.String, soa.EntityRef, soa.AssetRef}, m.Kind())
	}
	for _, g := range l.groups {
		var axes []string
		for _, m := range g.matches {
			l.wanted = append(l.wanted, m.column)
			axes = append(axes, m.name)
		}
		for _, f := range fields {
			prefix, isZ := strings.CutSuffix(f.name, "z")
			isFlat := isZ && slices.Contains(axes, prefix+"x") && slices.Contains(axes, prefix+"y")
			if isFlat && f.isMotion() && !slices.Contains(axes, f.name) {
				g.zeroed = append(g.zeroed, f)
			}
		}
	}
}

// readIDs finds out which entity each id stands for, if any column could refer to one. With no column of ids, they
// are the entities' own.
func (l *loader) readIDs(matches []match) error {
	if !slices.ContainsFunc(matches, func(m match) bool { return m.Kind() == soa.EntityRef || m.Kind() == soa.Slice }) {
		return nil
	}
	l.byID = map[uint64]soa.Entity{}
	column, _ := l.names.Find(l.file.Columns(), "id") // of two, the first will do
	if column < 0 {
		for _, e := range l.world.NewAccess().Query().AppendEntities(nil) {
			id, _ := l.world.SpawnNumber(e) // it is alive
			l.byID[id] = e
		}
		return nil
	}
	rest := l.entities
	return l.file.Scan([]int{column}, func(row *table.Row) error {
		id, err := l.parser.Uint(row.Cells[0])
		if _, twice := l.byID[id]; err == nil && twice {
			err = fmt.Errorf("another row has the id %d too, so a link to it would be unclear", id)
		}
		if err != nil {
			return row.Place.InColumn(l.file, column, err)
		}
		if len(rest) == 0 {
			return errChanged
		}
		l.byID[id] = rest[0]
		rest = rest[1:]
		return nil
	})
}

var errChanged = errors.New("it has grown while it was being read")

func (l *loader) loadRow(row *table.Row) error {
	if l.row == len(l.entities) {
		return errChanged
	}
	e := l.entities[l.row]
	l.row++
	cells := row.Cells
	for _, g := range l.groups {
		own := cells[:len(g.matches)]
		cells = cells[len(own):]
		if !l.settlePresence(g, e, own) {
			continue
		}
		for i, m := range g.matches {
			if err := l.set(m.field, e, own[i]); err != nil {
				return row.Place.InColumn(l.file, m.column, err)
			}
		}
		for _, f := range g.zeroed {
			if err := f.SetFloat(e, 0); err != nil {
				return row.Place.Errorf("%w", err)
			}
		}
	}
	return nil
}

// settlePresence adds or removes a component as its cells say, and reports whether they are to be loaded.
func (l *loader) settlePresence(g *group, e soa.Entity, cells []table.Cell) bool {
	has := g.component.Has(e)
	blank := !slices.ContainsFunc(cells, func(c table.Cell) bool { return !c.Empty })
	switch first := g.matches[0]; {
	case first.isTag():
		return true
	case !blank && !has:
		l.world.Add(e, g.component.Default())
	case !blank || g.mayBeBare || first.isMotion(): // for a mover, an empty cell is a fault
		return has
	case has:
		g.component.Remove(e)
		g.removed++
	}
	return !blank
}

// set parses a cell as the field's own type.
func (l *loader) set(f field, e soa.Entity, cell table.Cell) error {
	switch kind := f.Kind(); {
	case f.isTag() || kind == soa.Bool:
		return l.setBool(f, e, cell)
	case kind == soa.Int:
		return parseAndSet(e, cell, l.parser.Int, f.SetInt)
	case kind == soa.Uint:
		return parseAndSet(e, cell, l.parser.Uint, f.SetUint)
	case kind == soa.Float:
		parse := l.parser.Float
		if f.isMotion() {
			parse = l.parser.Finite
		}
		x, err := parse(cell, f.Type().Bits())
		if err != nil {
			return err
		}
		return f.SetFloat(e, x)
	case kind == soa.Enum && !slices.Contains(f.Choices(), string(cell.Bytes())):
		if n, err := l.parser.Int(cell); err == nil {
			return f.SetInt(e, n)
		}
	case kind == soa.EntityRef:
		target, err := l.linked(cell)
		f.SetEntity(e, target)
		return err
	case kind == soa.AssetRef:
		return l.setAsset(f, e, cell)
	case kind == soa.Slice:
		return l.setList(f, e, cell)
	case !utf8.Valid(cell.Text):
		return fmt.Errorf("%s is not UTF-8; save the file in that encoding", table.Excerpt(cell.Text))
	}
	return f.SetText(e, string(cell.Bytes()))
}

func parseAndSet[T int64 | uint64](
	e soa.Entity, cell table.Cell, parse func(table.Cell) (T, error), set func(soa.Entity, T) error,
) error {
	value, err := parse(cell)
	if err != nil {
		return err
	}
	return set(e, value)
}

func (l *loader) setBool(f field, e soa.Entity, cell table.Cell) error {
	value, err := l.parser.Bool(cell)
	switch {
	case err != nil:
	case !f.isTag():
		f.SetBool(e, value)
	case value:
		l.world.Add(e, f.component.Zero())
	default:
		f.component.Remove(e)
	}
	return err
}

func (l *loader) linked(cell table.Cell) (soa.Entity, error) {
	if cell.Empty {
		return soa.Entity{}, nil
	}
	id, err := l.parser.Uint(cell)
	target, found := l.byID[id]
	if err == nil && !found {
		err = fmt.Errorf("no row has the id %d; dump the column id too, and the entities that links point at", id)
	}
	return target, err
}

func (l *loader) setAsset(f field, e soa.Entity, cell table.Cell) error {
	if cell.Empty {
		f.SetUUID(e, [16]byte{})
		return nil
	}
	id, err := l.schedule.Assets().Resolve(f.Type(), string(cell.Bytes()))
	f.SetUUID(e, id)
	return err
}

func (l *loader) setList(f field, e soa.Entity, cell table.Cell) error {
	d := schemajson.Decoder{Reader: jsonfile.NewReader("its JSON", cell.Bytes()), Assets: l.schedule.Assets()}
	d.Link = func(n *schemajson.Node) {
		read := d.Number
		if d.AtText() {
			read = d.Text
		}
		target, err := l.linked(table.TextCell(read()))
		if err != nil {
			d.Fail("%v", err)
		}
		n.SetEntity(soa.Entity{}, target)
	}
	draft := f.component.NewDraft()
	d.Decode(schemajson.New(draft.Root()))
	if err := d.End(); err != nil {
		return err
	}
	l.world.Add(e, draft.Take())
	return nil
}
