package jobs_test

import (
	"fmt"
	"slices"

	"github.com/skein/skein/jobs"
)

func Example() {
	pool := jobs.NewPool(jobs.Config{})
	defer pool.Close()

	squares := make([]int, 100_000)
	pool.For(len(squares), func(_ *jobs.Worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			squares[i] = i * i
		}
	})
	fmt.Println(squares[300])
	// Output: 90000
}

func ExampleScratch() {
	pool := jobs.NewPool(jobs.Config{})
	defer pool.Close()

	rows := [][]int{{3, 1, 2}, {9, 7, 8}}
	medians := make([]int, len(rows))
	var buffers jobs.Scratch[[]int]
	pool.For(len(rows), func(w *jobs.Worker, lo, hi int) {
		buffer := buffers.Get(w)
		defer buffers.Put(w, buffer)
		for i := lo; i < hi; i++ {
			*buffer = append((*buffer)[:0], rows[i]...)
			slices.Sort(*buffer)
			medians[i] = (*buffer)[len(*buffer)/2]
		}
	})
	fmt.Println(medians)
	// Output: [2 8]
}

func ExampleFunc() {
	pool := jobs.NewPool(jobs.Config{})
	defer pool.Close()

	var fib *jobs.Func[int, int]
	fib = jobs.NewFunc(func(w *jobs.Worker, n int) int {
		if n < 2 {
			return n
		}
		a, b := fib.Fork(w, n-1), fib.Fork(w, n-2)
		return b.Join() + a.Join()
	})
	pool.Do(func(w *jobs.Worker) { fmt.Println(fib.Fork(w, 20).Join()) })
	// Output: 6765
}

func ExampleGroup() {
	pool := jobs.NewPool(jobs.Config{})
	defer pool.Close()

	type tile struct{ seed, height int }
	tiles := []tile{{seed: 1}, {seed: 2}, {seed: 3}}
	raise := jobs.NewGroup(func(_ *jobs.Worker, t *tile) { t.height = 10 * t.seed })
	pool.Do(func(w *jobs.Worker) {
		for i := range tiles {
			raise.Go(w, &tiles[i])
		}
		raise.Wait(w)
	})
	fmt.Println(tiles)
	// Output: [{1 10} {2 20} {3 30}]
}

func ExampleReducer() {
	pool := jobs.NewPool(jobs.Config{})
	defer pool.Close()

	harmonic := jobs.NewReducer(
		func(_ *jobs.Worker, lo, hi int) (sum float64) {
			for i := lo; i < hi; i++ {
				sum += 1 / float64(i+1)
			}
			return sum
		},
		func(left, right float64) float64 { return left + right },
	)
	pool.Do(func(w *jobs.Worker) { fmt.Printf("%.6f\n", harmonic.Run(w, 1_000_000)) })
	// Output: 14.392727
}

func ExampleGraph() {
	pool := jobs.NewPool(jobs.Config{})
	defer pool.Close()

	var bodies, sounds int
	var frame jobs.Graph
	physics := frame.Add("physics", func(*jobs.Worker) { bodies += 100 })
	audio := frame.Add("audio", func(*jobs.Worker) { sounds += 3 })
	frame.Add("present", func(*jobs.Worker) { fmt.Println(bodies, sounds) }, physics, audio)
	for range 2 {
		pool.Do(func(w *jobs.Worker) { frame.Run(w) })
	}
	// Output:
	// 100 3
	// 200 6
}
