package live

import (
	"cmp"
	"net/http"
	"runtime/metrics"
	"slices"
	"time"

	"github.com/skein/skein/soa"
)

// listedArchetypes is how many of the largest archetypes an answer names.
const listedArchetypes = 200

type worldReply struct {
	Entities       int            `json:"entities"`
	ArchetypeCount int            `json:"archetype_count"`
	Chunks         int            `json:"chunks"`
	Bytes          int            `json:"bytes"`      // that the world has allocated, spare room included
	HeapBytes      uint64         `json:"heap_bytes"` // of the objects in Go's heap, in the whole process
	Archetypes     []archetypeRow `json:"archetypes"` // largest first
	Components     []componentRow `json:"components"`
}

type archetypeRow struct {
	Components []string `json:"components"`
	Entities   int      `json:"entities"`
	Chunks     int      `json:"chunks"`
	Bytes      int      `json:"bytes"` // of its values
}

type componentRow struct {
	Name     string `json:"name"`
	Storage  string `json:"storage"`
	Entities int    `json:"entities"`
	Bytes    int    `json:"bytes"` // of its values
}

// A census counts the world a chunk at a time. If it lasts several frames, entities that change their archetype
// meanwhile may be counted twice or not at all.
type census struct {
	world     *soa.World
	all       *soa.Query
	schemas   []soa.Schema // the components, as answer.Components lists them
	nextChunk int
	answer    worldReply
}

func (m *Monitor) answerWorld(r *http.Request) (worldReply, error) {
	c := &census{world: m.world, all: m.all}
	if err := m.inTurns(r.Context(), c.advance); err != nil {
		return worldReply{}, err
	}
	answer := c.answer
	slices.SortStableFunc(answer.Archetypes, func(a, b archetypeRow) int { return cmp.Compare(b.Entities, a.Entities) })
	answer.Archetypes = answer.Archetypes[:min(len(answer.Archetypes), listedArchetypes)]

	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	answer.HeapBytes = heap[0].Value.Uint64()
	return answer, nil
}

func (c *census) advance(deadline time.Time) (finished bool) {
	if c.nextChunk == 0 {
		c.begin()
	}
	for chunk := range c.all.Chunks() {
		if chunk.Index() < c.nextChunk {
			continue
		}
		c.count(chunk.Entities())
		c.nextChunk = chunk.Index() + 1
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func (c *census) begin() {
	stats := c.world.Stats()
	c.answer.Entities = stats.Entities
	c.answer.ArchetypeCount = stats.Archetypes
	c.answer.Chunks = stats.Chunks
	c.answer.Bytes = stats.Bytes
	c.schemas = componentsOf(c.world)
	for _, schema := range c.schemas {
		row := componentRow{Name: schema.Name(), Storage: storageName(schema.Storage())}
		c.answer.Components = append(c.answer.Components, row)
	}
}

// count adds the entities of one chunk, which all have the same components but for sparse ones.
func (c *census) count(entities []soa.Entity) {
	var names []string
	var bytes int
	for i, schema := range c.schemas {
		row := &c.answer.Components[i]
		switch {
		case schema.Storage() == soa.InSparse:
			holders := countHolders(schema, entities)
			row.Entities += holders
			row.Bytes += holders * sizeOf(schema.Root())
		case schema.Has(entities[0]):
			size := valueBytes(schema.Root(), entities)
			row.Entities += len(entities)
			row.Bytes += size
			bytes += size
			names = append(names, row.Name)
		}
	}

	// The chunks of an archetype follow each other.
	archetypes := c.answer.Archetypes
	if len(archetypes) == 0 || !slices.Equal(archetypes[len(archetypes)-1].Components, names) {
		archetypes = append(archetypes, archetypeRow{Components: names})
	}
	last := &archetypes[len(archetypes)-1]
	last.Entities += len(entities)
	last.Chunks++
	last.Bytes += bytes
	c.answer.Archetypes = archetypes
}

func countHolders(schema soa.Schema, entities []soa.Entity) (n int) {
	for _, e := range entities {
		if schema.Has(e) {
			n++
		}
	}
	return n
}

// valueBytes returns the size of the values of a component that all the entities have.
func valueBytes(root soa.Field, entities []soa.Entity) int {
	if root.Kind() != soa.Slice {
		return len(entities) * sizeOf(root)
	}
	elements := 0
	for _, e := range entities {
		elements += root.Len(e)
	}
	return elements * sizeOf(root.Element(0))
}

func sizeOf(f soa.Field) int { return int(f.Type().Size()) }

// componentsOf returns what an entity can have, which is all the schemas but singletons.
func componentsOf(world *soa.World) []soa.Schema {
	return slices.DeleteFunc(world.Schemas(), func(s soa.Schema) bool { return s.Storage() == soa.InSingleton })
}

func storageName(storage soa.Storage) string {
	switch storage {
	case soa.InSplit:
		return "split"
	case soa.InSparse:
		return "sparse"
	case soa.InTag:
		return "tag"
	case soa.InList:
		return "list"
	default:
		return "whole"
	}
}
