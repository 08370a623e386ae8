package tabular

import (
	"fmt"
	"strconv"

	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
)

// Export copies some fields of a world's entities to a table, in the order of their spawning. See columns.go for how
// it is made.
type Export struct {
	schedule *systems.Schedule
	rows     *soa.Query
	required []soa.Schema // the components that every row has
	fields   []field      // those that have a column
	columns  []table.Column
	gathers  []gatherFunc // by column
	lists    schemajson.Encoder
}

// A gatherFunc fills a column's values for some entities. Unless the column is text, jobs may call it at once.
type gatherFunc func(entities []soa.Entity, into table.Values)

// Columns returns those of the table.
func (x *Export) Columns() []table.Column { return x.columns }

// Rows returns how many entities a frame would have now.
func (x *Export) Rows() int { return x.rows.Count() }

// WriteFrame adds the world as it is to a table, between steps. The worker may be nil.
func (x *Export) WriteFrame(worker *jobs.Worker, out *table.Writer) error {
	out.BeginFrame(FrameOf(x.schedule, x.Rows()))
	for entities := range x.rows.InSpawnOrder() {
		for len(entities) > 0 {
			batch, lo := out.Grow(len(entities))
			x.gather(worker, entities[:batch.Rows-lo], batch, lo)
			entities = entities[batch.Rows-lo:]
		}
	}
	if x.lists.Err != nil {
		return fmt.Errorf("in a list, %w", x.lists.Err)
	}
	return out.EndFrame()
}

// FrameOf describes the present moment of a schedule, as a frame of so many rows.
func FrameOf(s *systems.Schedule, rows int) table.Frame {
	box := transform.BoxOf(s)
	period := box.Period()
	f := table.Frame{Step: s.Steps(), Time: s.Time(), Rows: rows}
	f.Box.Hi = [3]float64{float64(box.Size.X), float64(box.Size.Y), float64(box.Size.Z)}
	f.Box.Periodic = [3]bool{period.X > 0, period.Y > 0, period.Z > 0}
	return f
}

// gather fills a batch's rows from first on.
func (x *Export) gather(worker *jobs.Worker, entities []soa.Entity, batch *table.Batch, first int) {
	const rowsInJob = 2048
	worker.For((len(entities)+rowsInJob-1)/rowsInJob, func(_ *jobs.Worker, firstJob, endJob int) {
		lo, hi := firstJob*rowsInJob, min(endJob*rowsInJob, len(entities))
		for i, c := range x.columns {
			if v := &batch.Values[i]; c.Type != table.Text {
				into := table.Values{Bits: v.Bits[first+lo : first+hi], Missing: v.Missing[first+lo : first+hi]}
				x.gathers[i](entities[lo:hi], into)
			}
		}
	})
	for i, c := range x.columns {
		if v := &batch.Values[i]; c.Type == table.Text {
			x.gathers[i](entities, table.Values{Texts: v.Texts[first:], Missing: v.Missing[first:]})
		}
	}
}

func gatherZeros(_ []soa.Entity, into table.Values) { clear(into.Bits) }

func (x *Export) gatherStep(_ []soa.Entity, into table.Values) {
	step := x.schedule.Steps()
	for i := range into.Bits {
		into.Bits[i] = step
	}
}

func (x *Export) gatherIDs(entities []soa.Entity, into table.Values) {
	w := x.schedule.World()
	for i, e := range entities {
		into.Bits[i], _ = w.SpawnNumber(e) // it is alive
	}
}

func (f field) gatherPresence(entities []soa.Entity, into table.Values) {
	for i, e := range entities {
		into.Bits[i] = 0
		if f.component.Has(e) {
			into.Bits[i] = 1
		}
	}
}

// linkGatherer gives no value for a link to a dead entity, or to none.
func (x *Export) linkGatherer(f field) gatherFunc {
	return func(entities []soa.Entity, into table.Values) {
		for i, e := range entities {
			alive := false
			if f.component.Has(e) {
				into.Bits[i], alive = x.schedule.World().SpawnNumber(f.Entity(e))
			}
			into.Missing[i] = !alive
		}
	}
}

func (x *Export) textGatherer(f field) gatherFunc {
	spell := x.speller(f)
	return func(entities []soa.Entity, into table.Values) {
		for i, e := range entities {
			into.Missing[i] = !f.component.Has(e)
			if !into.Missing[i] {
				into.Texts[i] = spell(e)
			}
		}
	}
}

// speller returns the way to get a field's value as text.
func (x *Export) speller(f field) func(e soa.Entity) string {
	assets := x.schedule.Assets()
	switch f.Kind() {
	case soa.Enum:
		return func(e soa.Entity) string {
			if name := f.Text(e); name != "" {
				return name
			}
			return strconv.FormatInt(f.Int(e), 10)
		}
	case soa.AssetRef:
		return func(e soa.Entity) string {
			if id := f.UUID(e); id != [16]byte{} {
				return assets.Spell(f.Type(), id)
			}
			return ""
		}
	case soa.Slice:
		x.lists = schemajson.Encoder{Assets: assets, Full: true, Link: x.schedule.World().SpawnNumber}
		node := schemajson.New(f.Field)
		return func(e soa.Entity) string { return string(x.lists.Append(nil, node, e)) }
	default:
		return f.Text
	}
}
