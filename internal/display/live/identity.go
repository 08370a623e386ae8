package live

import (
	"strings"

	"github.com/skein/skein/soa"
)

// longestText is the most bytes of a name or of a string field that the page is sent.
const longestText = 1024

// A reference is how the page knows an entity.
type reference struct {
	ID   uint64 `json:"id,string"`
	Slot int    `json:"slot"` // where to look first, which saves a scan
	Name string `json:"name,omitempty"`
}

// idOf returns a living entity's spawn number, as tables have it. A world that does not track those is not made to,
// since that would change its snapshots; the entity's own ID serves there.
func idOf(world *soa.World, e soa.Entity) uint64 {
	if number, tracked := world.SpawnNumber(e); tracked {
		return number
	}
	return e.ID()
}

// slotOf returns the slot that the lower half of an entity's ID names.
func slotOf(e soa.Entity) int { return int(uint32(e.ID())) }

// A namer reads the component "name", which scenes give their entities. The zero value finds no names.
type namer struct {
	schema soa.Schema
	exists bool
}

func namerOf(world *soa.World) namer {
	schema, found := world.Schema("name")
	perEntity := found && schema.Storage() != soa.InSingleton && schema.Storage() != soa.InResource
	return namer{schema: schema, exists: perEntity && schema.Root().Kind() == soa.String}
}

func (n namer) nameOf(e soa.Entity) string {
	if !n.exists || !n.schema.Has(e) {
		return ""
	}
	return shortened(n.schema.Root().Text(e))
}

func shortened(text string) string {
	if len(text) <= longestText {
		return text
	}
	return strings.ToValidUTF8(text[:longestText], "") + "…"
}

func referenceTo(world *soa.World, e soa.Entity) reference {
	return reference{ID: idOf(world, e), Slot: slotOf(e), Name: namerOf(world).nameOf(e)}
}

// shownComponents returns an entity's components, without those that are hidden from tools.
func shownComponents(world *soa.World, e soa.Entity) (shown []soa.Schema) {
	for _, schema := range componentsOf(world) {
		if !schema.Is(soa.Hidden) && schema.Has(e) {
			shown = append(shown, schema)
		}
	}
	return shown
}
