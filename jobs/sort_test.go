package jobs_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/jobs"
)

var awkwardLengths = []int{0, 1, 2, 255, 4095, 4096, 8193, 70_001}

func TestSorterAgreesWithAStableSort(t *testing.T) {
	onPools(t, func(t *testing.T, w *jobs.Worker) {
		var sorter jobs.Sorter
		random := rand.New(rand.NewPCG(1, 2))
		for i, n := range slices.Concat(awkwardLengths, awkwardLengths[1:]) {
			keyBits := []int{0, 3, 9, 17, 32}[i%5]
			items := make([]jobs.Keyed, n)
			for j := range items {
				items[j] = jobs.Keyed{Key: uint32(random.Uint64N(1 << keyBits)), Value: uint32(j)}
			}
			want := slices.Clone(items)
			slices.SortStableFunc(want, func(a, b jobs.Keyed) int { return cmp.Compare(a.Key, b.Key) })
			sorter.Sort(w, items)
			if !slices.Equal(items, want) {
				t.Fatalf("%d keys of %d bits are not sorted stably", n, keyBits)
			}
		}
	})
}

func TestScannerAgreesWithARunningSum(t *testing.T) {
	onPools(t, func(t *testing.T, w *jobs.Worker) {
		var scanner jobs.Scanner[int]
		for _, n := range awkwardLengths {
			values, want, sum := make([]int, n), make([]int, n), 0
			for i := range values {
				values[i] = i%7 - 2
				want[i] = sum
				sum += values[i]
			}
			simtest.Equal(t, "total", scanner.Run(w, values), sum)
			simtest.Equal(t, "whether the sums agree", slices.Equal(values, want), true)
		}
	})
}
