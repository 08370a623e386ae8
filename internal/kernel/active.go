package kernel

import (
	"fmt"
	"os"
	"sync/atomic"
)

const envName = "SKEIN_KERNEL"

var (
	active atomic.Uint32
	envErr = useDefault(os.Getenv(envName))
)

// Active returns the set that kernels run. It costs one load.
func Active() Set { return Set(active.Load()) }

// Use makes s the active set, or says why it cannot run and changes nothing.
//
// A program calls it at most once, before any stepping, because a step may lay
// out its data for one vector width. Tests switch sets between runs.
func Use(s Set) error {
	if err := s.check(); err != nil {
		return unavailable(err)
	}
	active.Store(uint32(s))
	return nil
}

// EnvError returns the reason why SKEIN_KERNEL was ignored in favour of the
// widest set, or nil if it was unset or obeyed. A library must not stop its
// importer from starting, so reporting this is left to the program.
func EnvError() error { return envErr }

func useDefault(name string) error {
	active.Store(uint32(widest()))
	if name == "" {
		return nil
	}
	s, err := Parse(name)
	if err == nil {
		err = Use(s)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", envName, err)
	}
	return nil
}

// MaxSpan is the most elements that one call into assembly should cover, since
// neither the scheduler nor the collector can interrupt it.
const MaxSpan = 1 << 15
