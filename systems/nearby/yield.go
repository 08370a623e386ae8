package nearby

import (
	"math"

	"github.com/skein/skein/profiler"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// A pass knows how many candidates it has tested, but only its visit knows how many were neighbours. The profiler gets
// an estimate of that, from a few entities now and then, so that a report can tell a search that finds little.
const (
	sampledEntities = 32
	sampleEvery     = 64 // steps
)

// yield counts the candidates and the neighbours of an index's searches within a radius.
type yield struct {
	candidates, neighbours *profiler.Counter
	perEntity              float64 // neighbours, in the latest sample
	due                    uint64  // the step of the next
}

func (y *yield) count(ctx systems.Context, x *Index, search Search) {
	if search.Nearest > 0 || search.Touching || search.Among != nil && search.Among != x || x.Len() == 0 {
		return
	}
	if y.candidates == nil {
		y.candidates = ctx.Profiler().Counter("index.candidates")
		y.neighbours = ctx.Profiler().Counter("index.neighbours")
	}
	if y.candidates == nil {
		return
	}
	if step := ctx.Step(); step >= y.due || step+sampleEvery < y.due { // which is after a rollback
		y.perEntity = x.sampleNeighbours(search)
		y.due = step + sampleEvery
	}
	y.candidates.Add(x.Candidates())
	y.neighbours.Add(int(math.Round(y.perEntity * float64(x.Len()))))
}

// sampleNeighbours returns the mean number that a search finds, over some entities.
func (x *Index) sampleNeighbours(search Search) float64 {
	samples, found := min(sampledEntities, x.Len()), 0
	for sample := range samples {
		i := (2*sample + 1) * x.Len() / (2 * samples)
		filter := search.Filter
		if search.RadiusOf != nil {
			filter.Radius = search.RadiusOf(i)
		}
		if search.IgnoreOf != nil {
			filter.Ignore |= search.IgnoreOf(i)
		}
		if usable := filter.Radius > 0; !usable {
			continue
		}
		x.tree.Find(x.Position(i), internalFilter(filter), func(j int, _ vec.Vec3) bool {
			if j != i {
				found++
			}
			return true
		})
	}
	return float64(found) / float64(samples)
}
