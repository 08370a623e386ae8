package scene

// This file reads the parts of a scene that belong to no entity: modules, singletons and materials.

import (
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

func (m *Manager) moduleNames() (names []string) {
	for _, module := range m.modules {
		names = append(names, module.Name())
	}
	return names
}

// readModules installs the modules that the file lists, and returns the unknown ones.
//
// It gives all their settings before it installs any, as they may need each other. They go in the program's order,
// so that the order in the file cannot change a result.
func (c *compiler) readModules() (unknown []byte) {
	listed := map[systems.AnyModule]jsonfile.Place{}
	c.section(c.Scene.modules, func(key []byte) {
		i := slices.Index(c.moduleNames(), string(key))
		if i < 0 {
			unknown = c.keep(unknown, "module", key)
			return
		}
		listed[c.modules[i]] = c.Place()
		c.readSettings(c.modules[i])
	})
	for _, module := range c.modules {
		if place, ok := listed[module]; ok && c.Err() == nil {
			if err := module.Require(c.schedule); err != nil {
				c.FailAt(place, "%w", err)
			}
		}
	}
	c.noteDefaults()
	return unknown
}

func (c *compiler) readSettings(module systems.AnyModule) {
	fields, installed := module.Settings(c.schedule)
	node := schemajson.New(fields)
	before := c.fullText(node)
	c.Decode(node)
	if installed && c.Err() == nil && c.fullText(node) != before {
		const message = "the module is running already, and keeps its settings until the program starts again"
		c.store.Log().Warn(c.Where() + ": " + message)
	}
}

// fullText returns a variable or a singleton as JSON, with its zero fields too.
func (m *Manager) fullText(n *schemajson.Node) string {
	encoder := schemajson.Encoder{Assets: m.store, Full: true}
	return string(encoder.Append(nil, n, soa.Entity{}))
}

// noteDefaults remembers the singletons as their modules left them. Only those that differ
// from that are saved.
func (m *Manager) noteDefaults() {
	for _, s := range m.world.Schemas() {
		if _, known := m.defaults[s]; !known && s.Storage() == soa.InSingleton && m.saved(s) {
			m.defaults[s] = m.fullText(schemajson.New(s.Root()))
		}
	}
}

// restoreDefaults sets the singletons to what noteDefaults has remembered.
func (m *Manager) restoreDefaults() {
	for s, text := range m.defaults {
		decoder := schemajson.Decoder{Reader: jsonfile.NewReader(s.Name(), []byte(text)), Assets: m.store}
		decoder.Decode(schemajson.New(s.Root()))
	}
}

// checkSingletons reads the singletons into drafts, which leaves the world as it is. It returns the unknown ones.
func (c *compiler) checkSingletons() (unknown []byte) {
	c.Link = func(*schemajson.Node) { c.resolve(c.Reader, readReference(c.Reader)) }
	c.section(c.singletons, func(key []byte) {
		switch s, ok := c.world.Schema(string(key)); {
		case !ok:
			unknown = c.keep(unknown, "singleton", key)
		case s.Storage() != soa.InSingleton || !c.saved(s):
			c.Fail("%q is no singleton that can be saved", key)
		default:
			c.Decode(schemajson.New(s.NewDraft().Root()))
		}
	})
	return unknown
}

// setSingletons reads the singletons into the world, once they have been checked and the entities have been spawned.
func (c *compiler) setSingletons(entities []soa.Entity) {
	c.Link = func(n *schemajson.Node) {
		index := c.resolve(c.Reader, readReference(c.Reader))
		n.SetEntity(soa.Entity{}, entities[index])
	}
	c.section(c.singletons, func(key []byte) {
		if s, ok := c.world.Schema(string(key)); ok {
			c.Decode(schemajson.New(s.Root()))
		} else {
			c.Skip()
		}
	})
}

// A namedMaterial is one that is written out in a scene's file.
type namedMaterial struct {
	name     string
	material *gfx.Material
}

func (c *compiler) readMaterials() (materials []namedMaterial) {
	c.Link = nil
	c.section(c.materials, func(key []byte) {
		if len(key) == 0 {
			c.Fail("a material needs a name")
		}
		m := namedMaterial{name: string(key), material: new(gfx.Material)}
		c.assets.materials[m.name] = true
		c.Decode(schemajson.Of("material", m.material))
		materials = append(materials, m)
	})
	return materials
}

func (m *Manager) addMaterials(materials []namedMaterial) {
	for _, named := range materials {
		gfx.Materials.MustAdd(m.store, named.name, named.material) // Decoding has checked its enumerations.
		m.embedded[named.name] = true
	}
}
