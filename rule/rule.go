package rule

import (
	"iter"

	"github.com/skein/skein/vec"
)

// Step describes the fixed step in which a rule runs. A rule that needs it takes it as a parameter.
type Step struct {
	Seed   uint64  // of the run
	Number uint64  // from 0
	Dt     float32 // the seconds that it covers
}

// Rand returns the random numbers of this step for an entity's ID, as systems.Context.Rand does.
// Use stream to tell apart the purposes for which one entity draws.
func (s Step) Rand(id, stream uint64) vec.Rand { return vec.NewRand(s.Seed, s.Number, id, stream) }

// Mark is false when a rule begins. If the rule sets it, the entity goes to a handler in ordinary Go, which runs after
// the rule has run for all. That is how a rule despawns, spawns or publishes.
type Mark bool

// Neighbour is where a neighbour lies. To see its components too, embed it in a struct with a field for each.
// A field named Entity, of type soa.Entity, is the neighbour itself.
type Neighbour struct {
	Offset    vec.Vec3 // from the entity at hand, the shortest way
	Distance2 float32  // the offset's squared length
}

// Near is the neighbours of the entity at hand, as they were before the rule began for any.
// T is [Neighbour], or a struct that embeds it.
type Near[T any] struct{ all []T }

// NearOf returns some neighbours, with which a test can call a rule.
func NearOf[T any](neighbours ...T) Near[T] { return Near[T]{all: neighbours} }

// All yields the neighbours in the order of the index. A rule may go through them more than once.
func (n Near[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range n.all {
			if !yield(n.all[i]) {
				return
			}
		}
	}
}
