package scene_test

import (
	"fmt"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

func TestCopiesInAFlatBoxFlyInItsPlane(t *testing.T) {
	for box, normal := range map[string]vec.Vec3{
		"[9, 0, 9]": {Y: 1},
		"[9, 0, 0]": {Y: 1},
		"[9, 9, 0]": {Z: 1},
		"[0, 9, 9]": {X: 1},
	} {
		r := newRig(t, simtest.NewFolder(t))
		r.load(wrap(fmt.Sprintf(`{"components": {"position": [0, 0, 0], "velocity": [0, 0, 0],
			"copies": {"count": 20, "box": %s, "min_speed": 2, "max_speed": 2}}}`, box)))
		simtest.Must(t, r.Expand(1))
		velocity := transform.MotionOf(r.world).Velocity
		copies := new(soa.Query).With(velocity, r.Transient).AppendEntities(nil)
		simtest.Equal(t, "copies", len(copies), 19)
		for _, e := range copies {
			if v := simtest.Get(t, velocity, e); v.Dot(normal) != 0 || vec.Abs(v.Length()-2) > 1e-5 {
				t.Errorf("a copy in the box %s has the velocity %v", box, v)
			}
		}
	}
}
