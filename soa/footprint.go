package soa

import "strings"

// Footprint is the memory of a component or of an archetype.
type Footprint struct {
	Name     string `json:"name"` // that of an archetype lists its components
	Entities int    `json:"entities"`
	Used     int    `json:"used_bytes"`     // by those entities
	Reserved int    `json:"reserved_bytes"` // with the spare room
}

// Footprints returns the memory of each component that has any, and of each archetype that has an entity. The first
// component is "(entities)": their handles, and what finds their rows. The text of strings is not counted. The slices
// are the caller's to keep.
func (w *World) Footprints() (components, archetypes []Footprint) {
	handles := Footprint{Name: "(entities)"}
	byID := make([]Footprint, len(w.components))
	addRows := func(r *rows, c *component, to *Footprint) {
		to.Entities += r.len()
		for _, l := range c.layouts {
			to.Used += r.len() * int(l.size)
			to.Reserved += cap(r.entities) * int(l.size)
		}
	}
	for _, t := range w.sortedTables {
		handles.Entities += t.len()
		handles.Used += t.len() * int(entitySize)
		handles.Reserved += capacityBytes(t.entities)
		var names []string
		for _, c := range t.components {
			addRows(&t.rows, c, &byID[c.id])
			names = append(names, c.name)
		}
		t.addListElements(byID)
		if t.len() > 0 {
			archetypes = append(archetypes, t.rowFootprint(strings.Join(names, ", ")))
		}
	}
	index := capacityBytes(w.slots) + capacityBytes(w.spawnNumbers)
	handles.Used += handles.Entities * (index / max(1, cap(w.slots)))
	handles.Reserved += index + capacityBytes(w.freeList) + capacityBytes(w.runs)

	components = []Footprint{handles}
	for id, c := range w.components {
		f := &byID[id]
		if c.sparse != nil {
			*f = c.sparse.rowFootprint("")
			f.Reserved += capacityBytes(c.sparse.index)
		}
		if c.pool != nil && c.singleton != nil {
			c.singleton.addListElements(byID)
		}
		if c.pool != nil {
			f.Reserved += c.pool.footprint()
		}
		f.Name = c.name
		if f.Entities > 0 || f.Reserved > 0 {
			components = append(components, *f)
		}
	}
	return components, archetypes
}

func (r *rows) rowFootprint(name string) Footprint {
	perRow := int(entitySize)
	for i := range r.columns {
		perRow += int(r.columns[i].stride)
	}
	return Footprint{Name: name, Entities: r.len(), Used: r.len() * perRow, Reserved: cap(r.entities) * perRow}
}

// addListElements adds those of the rows' lists to their components' use.
func (r *rows) addListElements(byID []Footprint) {
	for i := range r.columns {
		c := &r.columns[i]
		for row := 0; c.pool != nil && row < r.len(); row++ {
			byID[c.owner.id].Used += c.listAt(row).len * int(c.elements.size)
		}
	}
}
