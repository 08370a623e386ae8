package script_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
)

func BenchmarkStepOfAThousandEntities(b *testing.B) {
	for name, body := range map[string]string{
		"fields":  `e.velocity.y = e.velocity.y - 9.8 * dt`,
		"vectors": `e.velocity = (e.velocity + vec(0, 1, 0) * dt):normalize()`,
		"numbers": `local x = 0 for i = 1, 100 do x = x + math.sqrt(i) * dt end e.velocity.x = x`,
		"tables":  `local t = {} for i = 1, 20 do t[i] = {x = i} end for _, p in ipairs(t) do t[1].x = p.x end`,
	} {
		b.Run(name, func(b *testing.B) {
			r, err := start(b, `return {writes = {"velocity"}, each = function(e, dt) `+body+` end}`)
			simtest.Must(b, err)
			for range 999 {
				r.World().Spawn(r.Velocity.Zero())
			}
			b.ReportAllocs()
			for b.Loop() {
				simtest.Must(b, r.step())
			}
		})
	}
}
