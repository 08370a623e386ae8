package stored

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/skein/skein/soa"
)

// Contents returns a line for each component and singleton that holds simulation state: a
// digest of its values, how many there are, and its name. The order of rows does not matter.
func Contents(world *soa.World) string {
	var lines strings.Builder
	for _, schema := range world.Schemas() {
		if schema.Is(soa.Presentation) {
			continue
		}
		entities := []soa.Entity{{}} // a singleton's fields take any entity
		if schema.Storage() != soa.InSingleton {
			entities = new(soa.Query).With(schema).AppendEntities(nil)
		}
		var values []string
		for _, e := range entities {
			var value strings.Builder
			fmt.Fprint(&value, e)
			writeField(&value, schema.Root(), e)
			values = append(values, value.String())
		}
		if len(values) == 0 {
			continue
		}
		slices.Sort(values)
		digest := sha256.Sum256([]byte(strings.Join(values, "\n")))
		fmt.Fprintf(&lines, "%x %d %s\n", digest[:8], len(values), schema.Name())
	}
	return lines.String()
}

func writeField(w io.Writer, f soa.Field, e soa.Entity) {
	if !f.Saved() {
		return
	}
	switch f.Kind() {
	case soa.Bool:
		fmt.Fprint(w, " ", f.Bool(e))
	case soa.Int, soa.Enum:
		fmt.Fprint(w, " ", f.Int(e))
	case soa.Uint:
		fmt.Fprint(w, " ", f.Uint(e))
	case soa.Float:
		fmt.Fprintf(w, " %x", f.Float(e))
	case soa.String:
		fmt.Fprintf(w, " %q", f.Text(e))
	case soa.EntityRef:
		fmt.Fprint(w, " ", f.Entity(e))
	case soa.AssetRef:
		fmt.Fprintf(w, " %x", f.UUID(e))
	case soa.Slice:
		fmt.Fprint(w, " ", f.Len(e))
		for i := range f.Len(e) {
			writeField(w, f.Element(i), e)
		}
	default:
		for _, inner := range f.Fields() {
			writeField(w, inner, e)
		}
	}
}
