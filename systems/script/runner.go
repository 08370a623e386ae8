package script

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/script/internal/lua"
	"github.com/skein/skein/vec"
)

// A runner is the system of one script, through all its versions.
type runner struct {
	schedule    *systems.Schedule
	ref         asset.Ref[Source]
	name        string
	system      *systems.System
	access      *soa.Access
	commands    *soa.Commands
	publishers  map[string]*event
	listening   map[string]bool
	added, idle bool

	newest        *Source
	current, good *version // good has got through a step
	faulty        error    // why there is no current one
	complaint     string   // the last error that was logged

	*lua.State
	classes struct{ entity, view, vector *lua.Class }
	methods struct {
		vector               map[string]lua.Value
		insert, remove, copy lua.Value
	}
	queries map[string]*soa.Query
	drafts  map[string]*draft

	// The run under way.
	ctx      systems.Context
	running  bool
	table    *lua.Table
	entities map[soa.Entity]lua.Value
	lists    map[listKey]lua.Value // see listview.go
	list     []soa.Entity
	random   vec.Rand
	assigned int64 // the bytes of strings and lists that assign has stored; see assignQueued
}

func newRunner(s *systems.Schedule, ref asset.Ref[Source], name string) *runner {
	r := &runner{
		schedule: s, ref: ref, name: name, access: s.World().NewAccess(), publishers: map[string]*event{}, listening: map[string]bool{},
		queries: map[string]*soa.Query{}, drafts: map[string]*draft{}, entities: map[soa.Entity]lua.Value{},
	}
	r.State = lua.NewState()
	r.lists = map[listKey]lua.Value{}
	r.system = s.Run(name, r.access, r.step)
	r.defineGlobals()
	return r
}

func (r *runner) adopt(source *Source) error {
	r.newest = source
	if err := r.evaluate(source); err != nil {
		return err
	}
	v, err := r.declare(source, r.table)
	if err == nil {
		err = r.checkOrder(v)
	}
	if err != nil {
		return err
	}
	r.system.Before(v.before...).After(v.after...) // this also plans again, for the wider access
	for _, name := range v.hears {
		if tap, _ := r.schedule.Tap(name); !r.listening[name] {
			r.listening[name] = true
			tap.Listen(r.name+" on "+name, r.access, r.listener(name, newNode(name, tap.Fields)))
		}
	}
	r.current, r.complaint = v, ""
	return nil
}

// evaluate runs a script's file with globals of its own, to which no more can then be added.
func (r *runner) evaluate(source *Source) error {
	r.running = false
	clear(r.entities)
	clear(r.lists)
	result, err := r.Run(source.code)
	r.table = result.Table()
	if err == nil && r.table == nil {
		err = errors.New(source.File + ": it must end by returning a table, such as {step = function(dt) end}")
	}
	return err
}

// seed keys the random numbers by the script too, so that two do not draw the same.
func (r *runner) seed(e soa.Entity, stream uint64) {
	id := r.ref.ID()
	r.random = r.ctx.Rand(e, binary.LittleEndian.Uint64(id[:])+stream)
}

func (r *runner) step(ctx systems.Context) error {
	if r.idle {
		return nil
	}
	if r.ctx = ctx; r.current == nil {
		return r.survive(r.faulty)
	}
	err := r.tryStep()
	if err == nil {
		r.good = r.current
	}
	return r.survive(err)
}

func (r *runner) tryStep() error {
	v, dt := r.current, lua.Number(float64(r.ctx.Dt()))
	if err := r.evaluate(v.Source); err != nil {
		return err
	}
	r.running = true
	if step := r.table.Field("step"); !step.IsNil() {
		r.seed(soa.Entity{}, 0)
		if _, err := r.Call(step, dt); err != nil {
			return err
		}
	}
	if each := r.table.Field("each"); !each.IsNil() {
		r.list = v.query.AppendEntities(r.list[:0])
		r.ctx.Count(len(r.list))
		for _, e := range r.list {
			r.seed(e, 0)
			if _, err := r.Call(each, r.entity(e), dt); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *runner) listener(name string, fields *node) func(ctx systems.Context, i int) error {
	stream := uint64(crc32.ChecksumIEEE([]byte(name))) << 32
	return func(ctx systems.Context, i int) (err error) {
		v := r.current
		if r.ctx = ctx; r.idle || !slices.Contains(v.hears, name) {
			return nil
		}
		if i == 0 || r.table == nil {
			err = r.evaluate(v.Source)
		}
		if err == nil {
			r.running = true
			r.seed(soa.Entity{}, stream+uint64(i))
			_, err = r.Call(r.handler(name), r.value(view{node: fields}))
		}
		return r.survive(err)
	}
}

func (r *runner) handler(event string) lua.Value {
	if on := r.table.Field("on").Table(); on != nil {
		return on.Field(event)
	}
	return lua.Nil
}

// survive goes back to the last good version. With none, the error ends the run, unless
// someone is at hand to mend the file.
func (r *runner) survive(err error) error {
	switch {
	case err == nil:
	case r.good != nil && r.good != r.current:
		r.current, r.table = r.good, nil
		r.logKept(err)
	case r.schedule.Assets().Watched():
		if err.Error() != r.complaint {
			r.complaint = err.Error()
			r.schedule.Assets().Log().Error(r.complaint)
		}
	default:
		return err
	}
	return nil
}

func (r *runner) logKept(err error) {
	r.schedule.Assets().Log().Error(fmt.Sprintf("%v; keeping the last good version", err))
}
