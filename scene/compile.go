package scene

import (
	"bytes"
	"maps"
	"reflect"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// A compiler makes a template from a scene, for the world of one manager.
type compiler struct {
	*Manager
	*template
	schemajson.Decoder

	assets     dependencies
	components map[string]*component // by name; nil for one that the world lacks
	warned     map[string]bool       // the unknown modules, singletons and components that have been met

	// What is being read, for readLink.
	entity    int32
	component *component
}

// A component is where each value of one type of component is decoded, before it is added to the template.
type component struct {
	soa.Schema
	draft soa.Draft
	node  *schemajson.Node     // the fields of the draft
	links map[string]soa.Field // the fields in the world that refer to entities, by path
}

// dependencies is a store that notes which assets it has been asked for.
type dependencies struct {
	*asset.Store
	ids       map[asset.UUID]bool
	materials map[string]bool // those that are in the file itself, and so need no loading
}

func (d dependencies) Resolve(ref reflect.Type, text string) (asset.UUID, error) {
	if d.materials[text] && ref == reflect.TypeFor[asset.Ref[gfx.Material]]() {
		return gfx.Materials.Named(text).ID(), nil
	}
	id, err := d.Store.Resolve(ref, text)
	d.ids[id] = true
	return id, err
}

// load loads them all. They are sorted, so that a scene with several faulty assets always gives the same error.
func (d dependencies) load() (*asset.Handle, error) {
	ids := slices.SortedFunc(maps.Keys(d.ids), func(a, b asset.UUID) int { return bytes.Compare(a[:], b[:]) })
	return d.Load(ids...)
}

func (m *Manager) newCompiler(s *Scene) *compiler {
	assets := dependencies{Store: m.store, ids: map[asset.UUID]bool{}, materials: map[string]bool{}}
	return &compiler{
		Manager:    m,
		template:   &template{Scene: s},
		Decoder:    schemajson.Decoder{Reader: s.file.Fork(), Assets: assets},
		assets:     assets,
		components: map[string]*component{},
		warned:     map[string]bool{},
	}
}

// section visits the members of an object in the file, if it has that.
func (c *compiler) section(place jsonfile.Place, member func(key []byte)) {
	if place != 0 {
		c.Seek(place)
		c.Object(member)
	}
}

// finish reads the entities, and loads all that they need.
func (c *compiler) finish() (err error) {
	c.readEntities()
	if c.Err() != nil {
		return c.Err()
	}
	c.holdsPrefabs = c.components[c.Prefab.Name()] != nil
	c.handle, err = c.assets.load()
	if err == nil {
		c.checkModels()
	}
	return err
}

func (c *compiler) readEntities() {
	isParent := make([]bool, len(c.records))
	for _, rec := range c.records {
		if rec.parent != noParent {
			isParent[rec.parent] = true
		}
	}
	c.Link = c.readLink
	c.values = make([][]soa.Value, len(c.records))
	var scratch []soa.Value
	for i := 0; i < len(c.records) && c.Err() == nil; i++ {
		c.entity = int32(i)
		scratch = c.appendEntity(scratch[:0], &c.records[i], isParent[i])
		c.values[i] = slices.Clone(scratch)
	}
}

// appendEntity reads an entity, and appends the values of its components.
func (c *compiler) appendEntity(values []soa.Value, rec *record, isParent bool) []soa.Value {
	var unknown []byte
	place := placement{pose: transform.At(vec.Vec3{}), isParent: isParent}
	c.section(rec.components, func(key []byte) {
		c.component = c.componentNamed(key)
		if c.component == nil {
			unknown = c.keep(unknown, "component", key)
			return
		}
		c.Decode(c.component.node)
		place.note(c.Manager, c.component)
		values = append(values, c.component.draft.Take())
	})
	if unknown != nil {
		values = append(values, c.Unknown.With("{"+string(unknown)+"}"))
	}
	if rec.name != "" {
		values = append(values, c.Name.With(rec.name))
	}
	if rec.parent != noParent {
		place.needsMatrix = true
		values = append(values, c.poses.Parent.Zero())
	}
	return place.appendImplied(c.Manager, values)
}

// readLink reads a field of the current component that refers to an entity.
func (c *compiler) readLink(n *schemajson.Node) {
	field, ok := c.component.links[n.Path()]
	if !ok {
		field, _ = c.component.Field(n.Path()) // The draft has the same fields as the component.
		c.component.links[n.Path()] = field
	}
	to := c.resolve(c.Reader, readReference(c.Reader))
	c.links = append(c.links, link{from: c.entity, to: to, field: field})
}

// componentNamed returns nil if the world has no such component.
func (c *compiler) componentNamed(name []byte) *component {
	found, seen := c.components[string(name)]
	if seen {
		return found
	}
	if schema, ok := c.world.Schema(string(name)); ok {
		if schema.Storage() == soa.InSingleton || !c.saved(schema) {
			c.Fail("%q cannot be among the components of an entity in a file", name)
		}
		found = &component{Schema: schema, draft: schema.NewDraft(), links: map[string]soa.Field{}}
		found.node = schemajson.New(found.draft.Root())
	}
	c.components[string(name)] = found
	return found
}

// placement is what an entity's components say about its place. Files leave out the components that follow from it.
type placement struct {
	pose        transform.Pose
	hasPosition bool
	needsMatrix bool // it has a rotation, a scale or a parent
	isParent    bool
	moves       bool
	static      bool
}

// note takes account of the value that has just been decoded into a component's draft.
func (p *placement) note(m *Manager, c *component) {
	part := func(i int) float32 { return float32(c.node.Parts[i].Float(soa.Entity{})) }
	switch c.Schema {
	case m.poses.Position.Schema:
		p.hasPosition = true
		p.pose.Position = vec.Vec3{X: part(0), Y: part(1), Z: part(2)}
	case m.poses.Rotation.Schema:
		p.needsMatrix = true
		p.pose.Rotation = vec.Quat{X: part(0), Y: part(1), Z: part(2), W: part(3)}
	case m.poses.Scale.Schema:
		p.needsMatrix = true
		p.pose.Scale = vec.Vec3{X: part(0), Y: part(1), Z: part(2)}
	case m.poses.Velocity.Schema:
		p.moves = true
	case m.static:
		p.static = true
	}
}

// appendImplied appends the components that the file has left out.
func (p *placement) appendImplied(m *Manager, values []soa.Value) []soa.Value {
	if !p.hasPosition && (p.needsMatrix || p.isParent) {
		values = append(values, m.poses.Position.Zero())
	}
	if p.needsMatrix {
		values = append(values, m.poses.Matrix.With(p.pose.Matrix()))
	}
	switch {
	case p.static: // There is nothing to blend between steps.
	case p.needsMatrix:
		values = append(values, m.poses.DrawnPose.Zero())
	case p.hasPosition && p.moves:
		values = append(values, m.poses.DrawnPoint.Zero())
	}
	return values
}
