package kernel

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skein/skein/internal/platform/cpu"
)

// Set is an instruction set for which every kernel has an implementation.
type Set uint8

// The sets. Of those that one processor has, the wider come later.
const (
	Go     Set = iota // plain Go, which runs everywhere
	AVX2              // 8 lanes; may also use FMA and POPCNT
	AVX512            // 16 lanes; may use F, VL, DQ, BW, BMI2 and POPCNT
	NEON              // 4 lanes, on every arm64
)

// ErrNoAssembly is what the stand-ins for assembly panic with in a build that has
// none. They are unreachable there, since [Use] admits only [Go].
var ErrNoAssembly = errors.New("kernel: this build has no assembly")

var names = [...]string{Go: "go", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}

// Lanes returns how many numbers of 32 bits a vector holds.
func (s Set) Lanes() int { return [...]int{Go: 1, AVX2: 8, AVX512: 16, NEON: 4}[s] }

// String returns the name that [Parse] accepts for s.
func (s Set) String() string {
	if int(s) >= len(names) {
		return fmt.Sprintf("Set(%d)", uint8(s))
	}
	return names[s]
}

// Parse returns the set with the given name, in either case. The name "auto"
// stands for the widest available set. Whether any other set can run on this
// machine is for [Use] to say.
func Parse(name string) (Set, error) {
	lower := strings.ToLower(name)
	if lower == "auto" {
		return widest(), nil
	}
	for s, known := range names {
		if lower == known {
			return Set(s), nil
		}
	}
	return Go, unavailable(fmt.Errorf("unknown kernel %q", name))
}

// Available returns the sets that this build can run on this processor, from
// the narrowest to the widest. The first is always [Go].
func Available() []Set {
	var sets []Set
	for s := range Set(len(names)) {
		if s.check() == nil {
			sets = append(sets, s)
		}
	}
	return sets
}

func widest() Set {
	sets := Available()
	return sets[len(sets)-1]
}

// check returns the reason why s cannot run, if there is one.
func (s Set) check() error {
	switch {
	case s == Go:
		return nil
	case !slices.Contains(assembled, s):
		return fmt.Errorf("this build has no %v kernel", s)
	case s == AVX2 && !cpu.HasAVX2():
		return errors.New("the avx2 kernel needs a processor with AVX2 and FMA")
	case s == AVX512 && !cpu.HasAVX512():
		return errors.New("the avx512 kernel needs a processor with AVX-512 F, VL, DQ and BW")
	}
	return nil
}

// unavailable adds the remedy to a reason for refusing a kernel.
func unavailable(reason error) error {
	choices := []string{"auto"}
	for _, s := range Available() {
		choices = append(choices, s.String())
	}
	return fmt.Errorf("%w; choose one of %s", reason, strings.Join(choices, ", "))
}
