package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/cells"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
)

var littered *[32]byte

func litter(systems.Context) error {
	for range 1000 {
		littered = new([32]byte)
	}
	return nil
}

func TestMemoryProfileHasEveryAllocation(t *testing.T) {
	t.Chdir(t.TempDir())
	p := lab(func(stage *skein.Stage, _ *cells.World) { stage.Schedule().Run("litter", nil, litter) })
	reportOf(t, p, "--steps 5 --pprof mem", 0)
	file, err := os.Open("mem.pprof")
	simtest.Must(t, err)
	defer file.Close()
	samples, err := profile.Parse(file)
	simtest.Must(t, err)
	var objects int64
	for _, sample := range samples.Sample {
		if strings.HasSuffix(sample.Location[0].Line[0].Function.Name, ".litter") {
			objects += sample.Value[0]
		}
	}
	// A processor's first allocation after the rate has changed may still go by the old one.
	if objects < 4990 {
		t.Errorf("the profile has %d of the 5,000 objects", objects)
	}
}

func TestIndexShowsInsideItsSystem(t *testing.T) {
	var found int
	p := lab(func(stage *skein.Stage, w *cells.World) {
		var q soa.Query
		index := nearby.New(&q, w.Position, nearby.Config{})
		nearby.Gather(index, soa.Read(&q, w.Cell))
		stage.Schedule().Run("look", q.Access(), func(ctx systems.Context) error {
			err := index.Build(ctx)
			index.Each(ctx, 2, func(_ systems.Context, b *nearby.Block) {
				for _, near := range b.Neighbours() {
					found += len(near.Index)
				}
			})
			return err
		})
	})
	r, _ := reportOf(t, p, "--steps 1 --lockstep --workers 1", 0)
	var parts []string
	for _, z := range r.Zones {
		parts = append(parts, fmt.Sprint(z.System, " ", z.Name, " ", z.Calls))
	}
	simtest.Equal(t, "zones", parts, []string{"look index.build 1", "look index.copy 1", "look index.search 1"})
	simtest.Equal(
		t,
		"the neighbours of so few that all are sampled",
		fmt.Sprint(r.Counters[1]),
		fmt.Sprintf("{index.neighbours %d %[1]d}", found),
	)
	simtest.Equal(t, "the world's entities", r.World.Entities, 20)
}

func TestStressJudgesAfterItsWarmup(t *testing.T) {
	var last uint64
	p := lab(func(stage *skein.Stage, _ *cells.World) {
		stage.Schedule().Run("note", nil, func(ctx systems.Context) error {
			last = max(last, ctx.Step())
			return nil
		})
	})
	_, stdout, _ := run(t.Context(), p, "stress cells --budget 1h --max-entities 100 --steps 150 --warmup steps")
	simtest.Equal(t, "the last step", last, 299)
	simtest.Equal(t, "whether it says so", strings.Contains(stdout, "its first 150 steps"), true)
}
