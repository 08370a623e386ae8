package physics_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/cloud"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/physics"
)

// stepRocks returns how many pairs one step tests, and how many contacts it finds.
func stepRocks(t *testing.T, rocks []cloud.Rock) (candidates int64, contacts int) {
	recorder := profiler.New(profiler.Config{})
	s := systems.NewSchedule(soa.NewWorld(), systems.Config{Profiler: recorder})
	p := physics.Module.Use(s)
	for _, rock := range rocks {
		s.World().Spawn(p.Position.With(rock.Center), p.Sphere.With(physics.Sphere{Radius: rock.Radius, Reports: true}))
	}
	p.Contact.Listen("count", nil, func(_ systems.Context, found []physics.Contact) error {
		contacts += len(found)
		return nil
	})
	recorder.BeginFrame()
	simtest.Must(t, s.Step(nil))
	recorder.EndFrame(profiler.Outcome{})
	for _, counter := range recorder.Capture().Counters {
		if counter.Name == "physics.candidates" {
			candidates = counter.Total
		}
	}
	return candidates, contacts
}

func TestBouldersThatTouchNothingAddFewCandidates(t *testing.T) {
	n := simtest.Size(100_000, 10_000)
	pebbles, boulders := cloud.Rocks(n, n/100)
	alone, wantContacts := stepRocks(t, pebbles)
	if wantContacts < n || alone < int64(wantContacts) || alone > 100*int64(n) {
		t.Fatalf("%d pebbles test %d pairs for %d contacts", n, alone, wantContacts)
	}
	for _, count := range []int{32, 33, len(boulders)} {
		candidates, contacts := stepRocks(t, slices.Concat(pebbles, boulders[:count]))
		simtest.Equal(t, "contacts", contacts, wantContacts)
		if candidates > alone*3/2 {
			t.Errorf("the pebbles test %d pairs beside %d boulders, and %d alone", candidates, count, alone)
		}
	}
}
