package soa_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

type life struct {
	Alive  bool // followed by padding
	Points int32
	Friend soa.Entity
}

type label struct {
	Rank int16
	Text string
}

type labels struct {
	Rank []int16
	Text []string
}

// fixture is a world with a component of each storage.
type fixture struct {
	*soa.World
	position soa.Component[vec.Vec3, vec.Vec3s]
	life     soa.Component[life, []life]
	label    soa.Component[label, labels]
	stun     soa.Component[label, struct{}]
	flag     soa.Component[struct{}, struct{}]
	score    soa.Singleton[int64]
}

func newFixture() *fixture {
	w := soa.NewWorld()
	return &fixture{
		w, soa.Split[vec.Vec3, vec.Vec3s](w, "position"), soa.Whole[life](w, "life"), soa.Split[label, labels](w, "label"),
		soa.Sparse[label](w, "stun"), soa.Tag(w, "flag"), soa.NewSingleton(w, "score", int64(7)),
	}
}

// line spawns n entities at x = 0, 1, 2 and so on.
func (f *fixture) line(n int, others ...soa.Value) []soa.Entity {
	entities := make([]soa.Entity, n)
	for i := range entities {
		entities[i] = f.Spawn(append(others, f.position.With(vec.Vec3{X: float32(i)}))...)
	}
	return entities
}

func withWorkers(workers int, fn func(w *jobs.Worker)) {
	pool := jobs.NewPool(jobs.Config{Workers: workers})
	defer pool.Close()
	pool.Do(fn)
}

func wantPanic(t *testing.T, want string, fn func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
			t.Errorf("panicked with %q; want %q", got, want)
		}
	}()
	fn()
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v; want %v", what, got, want)
	}
}

func wantSame[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s = %v; want %v", what, got, want)
	}
}

func valueOf[T, V any](t *testing.T, c soa.Component[T, V], e soa.Entity) T {
	t.Helper()
	value, ok := c.Get(e)
	if !ok {
		t.Fatalf("%v has no %s", e, c.Name())
	}
	return value
}
