package index_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/grid/pack"
	"github.com/skein/skein/soa"
)

// A chunk is handed to the grid as a part, and the grid's refs are handed back as places.
func TestPartsAreChunks(t *testing.T) {
	w := soa.NewWorld()
	tag := soa.Tag(w, "tag")
	w.SpawnBatch(3*pack.PartSize, tag.Zero())
	chunks := slices.Collect(new(soa.Query).With(tag).Chunks())
	simtest.Equal(t, "the rows of a full chunk", chunks[0].Len(), pack.PartSize)

	ref := pack.Ref(soa.NewPlace(5, pack.PartSize-1))
	simtest.Equal(t, "the part of a place", ref.Part(), 5)
	simtest.Equal(t, "the row of a place", ref.Row(), pack.PartSize-1)
}
