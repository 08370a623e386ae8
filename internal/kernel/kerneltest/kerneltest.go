// Package kerneltest runs one test under every instruction set.
package kerneltest

import (
	"testing"

	"github.com/skein/skein/internal/kernel"
)

// Each runs test as a subtest under each available set, plain Go first, and
// restores the active set afterwards. That set belongs to the whole process,
// so neither t nor the subtest may be parallel.
func Each(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for _, s := range kernel.Available() {
		t.Run(s.String(), func(t *testing.T) {
			Use(t, s)
			test(t)
		})
	}
}

// Use makes s the active set until the test or benchmark ends.
func Use(tb testing.TB, s kernel.Set) {
	tb.Helper()
	use := func(s kernel.Set) {
		if err := kernel.Use(s); err != nil {
			tb.Fatal(err)
		}
	}
	before := kernel.Active()
	use(s)
	tb.Cleanup(func() { use(before) })
}
