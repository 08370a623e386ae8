package soa_test

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/soa"
)

type scalars struct {
	Flag  bool
	Tiny  int8
	Short int16
	Wide  uint32
	Long  int64
	Ratio float32
	Exact float64
}

// churned is a world whose slots have been reused, so that their order is not that of spawning.
type churned struct {
	*soa.World
	whole soa.Component[scalars, []scalars]
	rare  soa.Component[scalars, struct{}]
	names soa.Component[[]string, soa.Lists[string]]
}

func newChurned(n, rounds int) churned {
	w := soa.NewWorld()
	w.TrackSpawnOrder()
	c := churned{World: w, whole: soa.Whole[scalars](w, "whole"), rare: soa.Sparse[scalars](w, "rare")}
	c.names = soa.List[string](w, "names")
	soa.NewSingleton(w, "total", 7)
	r := rand.New(rand.NewPCG(uint64(n), 1))
	alive := slices.Clone(w.SpawnBatch(n, c.whole.Zero()))
	for range rounds * n {
		i, x := r.IntN(n), r.Int64()
		w.Despawn(alive[i])
		value := scalars{
			Flag:  x%2 == 0,
			Tiny:  int8(x),
			Short: int16(x),
			Wide:  uint32(x),
			Long:  -x,
			Ratio: r.Float32(),
			Exact: -r.Float64(),
		}
		switch x % 3 {
		case 0:
			alive[i] = w.Spawn(c.rare.With(value))
		case 1:
			alive[i] = w.Spawn(c.whole.With(value), c.rare.With(value), c.names.With([]string{"a"}))
		default:
			alive[i] = w.Spawn(c.whole.With(value))
		}
	}
	return c
}

func TestInSpawnOrderIsASortBySpawnNumber(t *testing.T) {
	large := simtest.Size(600_000, 9000) // enough for several windows
	for _, c := range []churned{newChurned(0, 0), newChurned(1, 3), newChurned(100, 50), newChurned(large, 1)} {
		number := func(e soa.Entity) uint64 {
			n, _ := c.SpawnNumber(e)
			return n
		}
		for _, q := range []*soa.Query{c.NewAccess().Query(), new(soa.Query).With(c.whole).Without(c.rare)} {
			want := q.AppendEntities(nil)
			slices.SortFunc(want, func(a, b soa.Entity) int { return cmp.Compare(number(a), number(b)) })
			for range 2 { // the second reuses the memory of the first
				var got []soa.Entity
				for batch := range q.InSpawnOrder() {
					got = append(got, batch...)
				}
				simtest.Equal(t, "whether the order is the sorted one", slices.Equal(got, want), true)
			}
		}
	}
}

func TestGatherBitsAgreesWithGet(t *testing.T) {
	c := newChurned(500, 2)
	entities := append(c.NewAccess().Query().AppendEntities(nil), soa.Entity{})
	bits, missing := make([]uint64, len(entities)), make([]bool, len(entities))
	for schema, get := range map[soa.Schema]func(soa.Entity) (scalars, bool){
		c.whole.Schema: c.whole.Get, c.rare.Schema: c.rare.Get,
	} {
		for column, f := range schema.Root().Fields() {
			private.Of(c.World).GatherBits(f, entities, bits, missing)
			for i, e := range entities {
				v, has := get(e)
				want := []uint64{
					0, uint64(v.Tiny), uint64(v.Short), uint64(v.Wide), uint64(v.Long),
					uint64(math.Float32bits(v.Ratio)), math.Float64bits(v.Exact),
				}
				if v.Flag {
					want[0] = 1
				}
				if bits[i] != want[column] || missing[i] == has {
					t.Fatalf(
						"%s of %v is %#x, missing %v; want %#x, %v",
						f.Name(),
						e,
						bits[i],
						missing[i],
						want[column],
						!has,
					)
				}
			}
		}
	}
	simtest.Panics(t, "use its getter", func() {
		private.Of(c.World).GatherBits(c.names.Root(), entities, bits, missing)
	})
}

func TestWriteSnapshotWritesWhatASavedCopyWould(t *testing.T) {
	c := newChurned(5000, 1)
	var snapshot soa.Snapshot
	var direct, copied bytes.Buffer
	simtest.Must(t, c.WriteSnapshot(&direct))
	c.Save(&snapshot)
	_, err := snapshot.WriteTo(&copied)
	simtest.Must(t, err)
	simtest.Equal(t, "whether the files are the same", bytes.Equal(direct.Bytes(), copied.Bytes()), true)
}
