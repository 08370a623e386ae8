package bench

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skein/skein"
	"github.com/skein/skein/jobs"
)

const (
	dt         = float32(1) / 60
	allWorkers = 0
)

// A rig holds what one benchmark must give back, and the first thing that went wrong.
type rig struct {
	err     error
	closers []func()
}

func (r *rig) must(err error) { r.err = cmp.Or(r.err, err) }

func (r *rig) close() {
	for _, closer := range slices.Backward(r.closers) {
		closer()
	}
}

func (r *rig) pool(workers int) *jobs.Pool {
	pool := jobs.NewPool(jobs.Config{Workers: workers})
	r.closers = append(r.closers, pool.Close)
	return pool
}

// app returns a started App, to which systems can still be added.
func (r *rig) app() *skein.App { return r.appWith(skein.Config{}) }

func (r *rig) appWith(config skein.Config) *skein.App {
	app := skein.New(config)
	r.must(app.Start())
	r.closers = append(r.closers, func() { r.must(app.Stop()) })
	return app
}

func agree[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s is %v, not %v", what, got, want)
	}
	return nil
}
