package cli

import (
	"slices"
	"sync"

	"github.com/skein/skein"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

const endOfStep = "(end of the step)"

// tracer gathers a run's digests in an order that does not depend on the workers.
type tracer struct {
	app  *skein.App
	done []systems.Digest

	mu      sync.Mutex
	pending []systems.Digest
}

func (t *tracer) attach(app *skein.App) {
	t.app = app
	app.Schedule().Trace(func(d systems.Digest) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.pending = append(t.pending, d)
	})
	app.Add(skein.Subsystem{Name: "verify", Start: func(*skein.App) error {
		t.addAll("(set-up)")
		return nil
	}})
}

// addAll notes every component, which also catches writes that were not declared.
func (t *tracer) addAll(after string) {
	step := max(1, t.app.Schedule().Steps()) - 1
	for _, c := range t.app.World().Schemas() {
		if !c.Is(soa.Presentation) {
			t.done = append(t.done, systems.Digest{Step: step, System: after, Component: c.Name(), Hash: c.Hash()})
		}
	}
	t.done = append(t.done, systems.Digest{Step: step, System: after, Component: "(entities, input and events)", Hash: t.app.Hash()})
}

func (t *tracer) endStep() error {
	d, err := t.app.Schedule().Describe()
	rank := map[string]int{}
	for i, sys := range d.Systems {
		rank[sys.Name] = i - len(d.Systems) // commands and listeners, at 0, come after in turn
	}
	slices.SortStableFunc(t.pending, func(a, b systems.Digest) int { return rank[a.System] - rank[b.System] })
	t.done, t.pending = append(t.done, t.pending...), nil
	t.addAll(endOfStep)
	return err
}

// follow traces so many calls of step, or fewer if the session is interrupted.
func (t *tracer) follow(s *session, steps int, step func() error) error {
	for range steps {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		if err := step(); err != nil {
			return err
		}
		if err := t.endStep(); err != nil {
			return err
		}
	}
	return nil
}
