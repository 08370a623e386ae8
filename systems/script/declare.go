package script

import (
	"fmt"
	"slices"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/script/internal/lua"
)

// A version is one text of a script, with what it has declared.
type version struct {
	*Source
	components map[string]*component
	publishers map[string]*event
	query      *soa.Query
	spawns     bool
	before     []string
	after      []string
	hears      []string
}

type component struct {
	soa.Schema
	*node
	write bool
	trial *node // see trialList; nil until it is needed
}

type event struct {
	*node
	publish func()
}

var known = map[string]lua.Type{
	"reads": lua.TypeTable, "writes": lua.TypeTable, "with": lua.TypeTable, "without": lua.TypeTable,
	"publishes": lua.TypeTable, "spawns": lua.TypeBool, "before": lua.TypeTable, "after": lua.TypeTable,
	"step": lua.TypeFunction, "each": lua.TypeFunction, "on": lua.TypeTable,
}

// A declaration reads the table that a script returns.
type declaration struct {
	*runner
	table *lua.Table
	err   error
}

func (d *declaration) fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

func (d *declaration) names(key string) (names []string) {
	if list := d.table.Field(key).Table(); list != nil {
		for k, v := range list.All() {
			if v.Type() != lua.TypeString || k.Type() != lua.TypeNumber {
				d.fail(`%s must be a list of names, such as {"position"}`, key)
			}
			names = append(names, v.String())
		}
	}
	return names
}

func (d *declaration) schemas(key string) (schemas []soa.Schema) {
	for _, name := range d.names(key) {
		if s, ok := d.schedule.World().Schema(name); ok && !s.Is(soa.Presentation) {
			schemas = append(schemas, s)
		} else {
			d.fail("%s lists %q, and the simulation has no such component; is its module listed?", key, name)
		}
	}
	return schemas
}

func (d *declaration) tap(name string) *systems.Tap {
	tap, ok := d.schedule.Tap(name)
	if !ok {
		d.fail("there is no event %q", name)
	}
	return tap
}

// declare only ever adds to the system's access, as the version before may have to run again.
func (r *runner) declare(source *Source, table *lua.Table) (*version, error) {
	d := &declaration{runner: r, table: table}
	for k, v := range table.All() {
		if want, ok := known[k.String()]; !ok {
			d.fail("its table has the key %q; choose from reads, writes, with, without, publishes, spawns, before, after, step, each and on", k)
		} else if v.Type() != want {
			d.fail("%s must be a %s, and is a %s", k, want, v.Type())
		}
	}
	v := &version{
		Source: source, components: map[string]*component{}, publishers: map[string]*event{}, query: r.access.Query(),
		spawns: table.Field("spawns").IsTrue(), before: d.names("before"), after: d.names("after"),
	}
	d.components(v)
	d.events(v)
	if d.err != nil {
		return nil, fmt.Errorf("%s: %w", source.File, d.err)
	}
	if v.spawns {
		r.commands = r.access.Commands()
	}
	return v, nil
}

func (d *declaration) components(v *version) {
	reads, writes, with := d.schemas("reads"), d.schemas("writes"), d.schemas("with")
	for _, s := range reads {
		v.components[s.Name()] = &component{Schema: s, node: newNode(s.Name(), soa.ReadFields(d.access, s))}
	}
	for _, s := range writes {
		root := newNode(s.Name(), soa.WriteFields(d.access, s))
		v.components[s.Name()] = &component{Schema: s, node: root, write: true}
	}
	isSingleton := func(s soa.Schema) bool { return s.Storage() == soa.InSingleton }
	if d.table.Field("with").IsNil() {
		with = slices.DeleteFunc(slices.Concat(reads, writes), isSingleton)
	}
	without := d.schemas("without")
	if slices.ContainsFunc(slices.Concat(with, without), isSingleton) {
		d.fail("with and without cannot list a singleton")
		return
	}
	for _, s := range with {
		v.query.With(s)
	}
	for _, s := range without {
		v.query.Without(s)
	}
}

func (d *declaration) events(v *version) {
	for _, name := range d.names("publishes") {
		if d.publishers[name] == nil {
			if tap := d.tap(name); tap != nil {
				d.publishers[name] = &event{newNode(name, tap.Fields), tap.Publisher(d.access)}
			}
		}
		v.publishers[name] = d.publishers[name]
	}
	if on := d.table.Field("on").Table(); on != nil {
		for k, handler := range on.All() {
			d.tap(k.String())
			if handler.Type() != lua.TypeFunction {
				d.fail("on[%q] must be a function", k)
			}
			v.hears = append(v.hears, k.String())
		}
	}
}

// checkOrder keeps a misspelt name from stopping the whole schedule.
func (r *runner) checkOrder(v *version) error {
	for _, name := range slices.Concat(v.before, v.after) {
		if r.schedule.System(name) == nil {
			return fmt.Errorf("%s: before or after lists %q, and there is no such system; skein schedule shows them", v.File, name)
		}
	}
	return nil
}
