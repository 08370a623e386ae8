package scene

import (
	"fmt"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/codec"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// This file reads the parts of a scene that belong to no entity.

func (m *Manager) moduleNames() (names []string) {
	for _, module := range m.modules {
		names = append(names, module.Name())
	}
	return names
}

// readModules gives all their settings before it installs any, as they may need each other.
// They go in the program's order, so that the order in the file cannot change a result.
func (c *compiler) readModules() (kept []byte) {
	places := map[systems.AnyModule]int{}
	c.section(c.Scene.modules, func(key []byte) {
		i := slices.Index(c.moduleNames(), string(key))
		if i < 0 {
			kept = c.keep(kept, "module", key)
			return
		}
		module := c.modules[i]
		fields, installed := module.Settings(c.schedule)
		node := codec.New(fields)
		before := c.fullText(node)
		places[module] = c.Place()
		if c.Decode(node); installed && c.Err() == nil && c.fullText(node) != before {
			c.store.Log().Warn(fmt.Sprintf("%s: the module is running already, and keeps its settings until the program starts again", c.Where()))
		}
	})
	for _, module := range c.modules {
		if place, ok := places[module]; ok && c.Err() == nil {
			if err := module.Require(c.schedule); err != nil {
				c.Seek(place)
				c.Fail("%w", err)
			}
		}
	}
	c.noteDefaults()
	return kept
}

func (m *Manager) fullText(n *codec.Node) string {
	return string((&codec.Encoder{Assets: m.store, Full: true}).Append(nil, n, soa.Entity{}))
}

// noteDefaults remembers the singletons as their modules left them. Only those that differ
// from that are saved.
func (m *Manager) noteDefaults() {
	for _, s := range m.world.Schemas() {
		if _, known := m.defaults[s]; !known && s.Storage() == soa.InSingleton && m.saved(s) {
			m.defaults[s] = m.fullText(codec.New(s.Root()))
		}
	}
}

// readSingletons only checks them if entities is nil.
func (c *compiler) readSingletons(entities []soa.Entity) (kept []byte) {
	c.Link = func(n *codec.Node) {
		if i := c.readLink(c.Reader); entities != nil {
			n.SetEntity(soa.Entity{}, entities[i])
		}
	}
	c.section(c.singletons, func(key []byte) {
		switch s, ok := c.world.Schema(string(key)); {
		case !ok:
			kept = c.keep(kept, "singleton", key)
		case s.Storage() != soa.InSingleton || !c.saved(s):
			c.Fail("%q is no singleton that can be saved", key)
		case entities == nil:
			c.Decode(codec.New(s.NewDraft().Root()))
		default:
			c.Decode(codec.New(s.Root()))
		}
	})
	return kept
}

// readMaterials returns a function that puts them in the store.
func (c *compiler) readMaterials() (add func()) {
	var names []string
	var materials []*gfx.Material
	c.Link = nil
	c.section(c.materials, func(key []byte) {
		if names, materials = append(names, string(key)), append(materials, new(gfx.Material)); len(key) == 0 {
			c.Fail("a material needs a name")
		}
		c.needs.own[string(key)] = true
		c.Decode(codec.Of("material", materials[len(materials)-1]))
	})
	return func() {
		for i, name := range names {
			gfx.Materials.MustAdd(c.store, name, materials[i]) // decoding has checked its enumerations
			c.embedded[name] = true
		}
	}
}
