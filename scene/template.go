package scene

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/codec"
	"github.com/skein/skein/internal/format/strict"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// A template is a scene that is ready to be spawned in one world. Making it finds every error
// before the world changes.
type template struct {
	*Scene
	values []soa.Value
	ends   []int // of each entity's values
	links  []link
	handle *asset.Handle
}

// A link is a field that refers to another entity of the scene.
type link struct {
	from, to int32
	field    soa.Field
}

// A slot is where the values of one component are read.
type slot struct {
	soa.Schema
	draft soa.Draft
	node  *codec.Node
	links map[string]soa.Field // in the world, by path
}

// needs is a store that notes what it has been asked for.
type needs struct {
	*asset.Store
	ids map[asset.UUID]bool
	own map[string]bool // materials that are in the file
}

func (n needs) Resolve(ref reflect.Type, text string) (asset.UUID, error) {
	if n.own[text] && ref == reflect.TypeFor[asset.Ref[gfx.Material]]() {
		return gfx.Materials.Named(text).ID(), nil
	}
	id, err := n.Store.Resolve(ref, text)
	n.ids[id] = true
	return id, err
}

func (n needs) load() (*asset.Handle, error) {
	return n.Load(slices.SortedFunc(maps.Keys(n.ids), func(a, b asset.UUID) int { return bytes.Compare(a[:], b[:]) })...)
}

type compiler struct {
	*Manager
	*template
	codec.Decoder
	needs   needs
	slots   map[string]*slot
	unknown map[string]bool
	entity  int32
	slot    *slot
}

func (m *Manager) newCompiler(s *Scene) *compiler {
	c := &compiler{Manager: m, template: &template{Scene: s}, needs: needs{m.store, map[asset.UUID]bool{}, map[string]bool{}}, slots: map[string]*slot{}, unknown: map[string]bool{}}
	c.Decoder = codec.Decoder{Reader: s.text.At(0), Assets: c.needs}
	return c
}

// section visits the members of a part of the file, if it has that.
func (c *compiler) section(place int, member func(key []byte)) {
	if place != 0 {
		c.Seek(place)
		c.Object(member)
	}
}

func (c *compiler) readEntities() {
	parents := make([]bool, len(c.records))
	for _, rec := range c.records {
		if rec.parent >= 0 {
			parents[rec.parent] = true
		}
	}
	c.Link = func(n *codec.Node) {
		if _, ok := c.slot.links[n.Path()]; !ok {
			c.slot.links[n.Path()], _ = c.slot.Field(n.Path())
		}
		c.links = append(c.links, link{c.entity, c.readLink(c.Reader), c.slot.links[n.Path()]})
	}
	c.ends = make([]int, 0, len(c.records))
	for i := 0; i < len(c.records) && c.Err() == nil; i++ {
		c.entity = int32(i)
		c.readEntity(&c.records[i], parents[i])
		c.ends = append(c.ends, len(c.values))
	}
}

func (c *compiler) readEntity(rec *record, isParent bool) {
	var kept []byte
	var has placing
	pose := transform.At(vec.Vec3{})
	c.section(rec.components, func(key []byte) {
		if c.slot = c.slotFor(key); c.slot == nil {
			kept = c.keep(kept, "component", key)
			return
		}
		c.Decode(c.slot.node)
		has.note(c.Manager, c.slot, &pose)
		c.values = append(c.values, c.slot.draft.Take())
	})
	if kept != nil {
		c.values = append(c.values, c.Unknown.With("{"+string(kept)+"}"))
	}
	if rec.name != "" {
		c.values = append(c.values, c.Name.With(rec.name))
	}
	if rec.parent >= 0 {
		has.posed, c.values = true, append(c.values, c.poses.Parent.Zero())
	}
	c.values = has.complete(c.Manager, c.values, pose, isParent)
}

// placing is what an entity says about its place, from which the rest follows.
type placing struct{ position, posed, moves, static bool }

func (p *placing) note(m *Manager, s *slot, pose *transform.Pose) {
	part := func(i int) float32 { return float32(s.node.Parts[i].Float(soa.Entity{})) }
	switch s.Schema {
	case m.poses.Position.Schema:
		p.position, pose.Position = true, vec.Vec3{X: part(0), Y: part(1), Z: part(2)}
	case m.poses.Rotation.Schema:
		p.posed, pose.Rotation = true, vec.Quat{X: part(0), Y: part(1), Z: part(2), W: part(3)}
	case m.poses.Scale.Schema:
		p.posed, pose.Scale = true, vec.Vec3{X: part(0), Y: part(1), Z: part(2)}
	case m.poses.Velocity.Schema:
		p.moves = true
	case m.static:
		p.static = true
	}
}

func (p *placing) complete(m *Manager, values []soa.Value, pose transform.Pose, isParent bool) []soa.Value {
	if !p.position && (p.posed || isParent) {
		values = append(values, m.poses.Position.Zero())
	}
	if p.posed {
		values = append(values, m.poses.Matrix.With(pose.Matrix()))
	}
	switch {
	case p.static:
	case p.posed:
		values = append(values, m.poses.DrawnPose.Zero())
	case p.position && p.moves:
		values = append(values, m.poses.DrawnPoint.Zero())
	}
	return values
}

func (c *compiler) slotFor(name []byte) *slot {
	s, seen := c.slots[string(name)]
	if seen {
		return s
	}
	if schema, ok := c.world.Schema(string(name)); ok {
		if schema.Storage() == soa.InSingleton || !c.saved(schema) {
			c.Fail("%q cannot be among the components of an entity in a file", name)
		}
		s = &slot{Schema: schema, draft: schema.NewDraft(), links: map[string]soa.Field{}}
		s.node = codec.New(s.draft.Root())
	}
	c.slots[string(name)] = s
	return s
}

// keep adds a member that nothing here knows to the inside of an object, and warns of it once.
func (c *compiler) keep(kept []byte, what string, key []byte) []byte {
	if name := what + " " + string(key); !c.unknown[name] {
		if c.unknown[name] = true; len(c.unknown) <= 20 {
			c.store.Log().Warn(fmt.Sprintf("%s: this program has no %s %.60q%s; it is kept, and does nothing", c.Where(), what, key, c.hint(what, string(key))))
		}
	}
	if kept != nil {
		kept = append(kept, ',')
	}
	text := bytes.NewBuffer(append(strict.AppendText(kept, string(key)), ':'))
	_ = json.Compact(text, c.Skip()) // it has been checked
	return text.Bytes()
}

// hint names something known that differs by a slip of the fingers.
func (c *compiler) hint(what, name string) string {
	var known []string
	for _, s := range c.world.Schemas() {
		known = append(known, s.Name())
	}
	if what == "module" {
		known = c.moduleNames()
	}
	near := slices.IndexFunc(known, func(other string) bool { return similar(name, other) })
	if near < 0 {
		return map[string]string{"component": " (is its module listed?)"}[what]
	}
	return fmt.Sprintf(" (did you mean %q?)", known[near])
}

// similar reports whether two words are alike but for two letters in one place.
func similar(a, b string) bool {
	for a != "" && b != "" && a[0]|0x20 == b[0]|0x20 {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 2 && len(b) <= 2
}

// spawn returns the entities in the order of the file. Each also gets what extra appends.
func (t *template) spawn(m *Manager, extra func(values []soa.Value, rec *record) []soa.Value) []soa.Entity {
	entities := make([]soa.Entity, len(t.records))
	var values []soa.Value
	for i, start := 0, 0; i < len(entities); i, start = i+1, t.ends[i] {
		values = extra(append(values[:0], t.values[start:t.ends[i]]...), &t.records[i])
		entities[i] = m.world.Spawn(values...)
	}
	for i, rec := range t.records {
		if rec.parent >= 0 {
			m.poses.Parent.Set(entities[i], entities[rec.parent])
		}
	}
	for _, l := range t.links {
		l.field.SetEntity(entities[l.from], entities[l.to])
	}
	return entities
}
