// Fused has a system whose arithmetic some targets fuse.
package main

import (
	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

func setUp(stage *skein.Stage, _ *struct{}) error {
	for _, name := range []string{"careful", "careless"} {
		heat := soa.Whole[float32](stage.World(), name+" heat")
		stage.World().SpawnBatch(stage.Entities(), heat.Zero())
		var q soa.Query
		column := soa.Write(&q, heat)
		stage.Schedule().Each(name, &q, func(ctx systems.Context, c soa.Chunk) {
			values := column.In(c)
			for i, e := range c.Entities() {
				if r := ctx.Rand(e, 0); name == "careless" && ctx.Step() >= 3 {
					values[i] = values[i]*0.9 + r.Float32()*ctx.Dt()
				} else {
					values[i] += float32(r.Range(0, 0.01) * ctx.Dt())
				}
			}
		})
	}
	return nil
}

func main() {
	cli.Main(skein.Define(skein.Recipe[struct{}]{Name: "heat", Entities: 100, Setup: setUp}))
}
