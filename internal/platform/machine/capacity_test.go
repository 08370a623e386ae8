package machine_test

import (
	"math"
	"strings"
	"testing"

	"github.com/skein/skein/internal/platform/machine"
)

func TestCapacityIsTheLimitWhereThatFits(t *testing.T) {
	want := machine.Capacity{Most: 1000, Why: "the limit"}
	if got := machine.CapacityFor(8, 1000); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCapacityNamesMemoryWhereThatIsShort(t *testing.T) {
	if machine.AvailableMemory() == machine.Unknown {
		t.Skip("this system does not say how much memory it has")
	}
	const gigabyte, petabyte = 1e9, 1e15
	got := machine.CapacityFor(gigabyte, math.MaxInt32)
	if got.Most >= petabyte/gigabyte || !strings.Contains(got.Why, "memory available, at about 1000000000 bytes each") {
		t.Errorf("got %+v", got)
	}
}
