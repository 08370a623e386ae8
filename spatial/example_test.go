package spatial_test

import (
	"fmt"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

func Example() {
	pool := jobs.NewPool(jobs.Config{})
	defer pool.Close()

	points := vec.Vec3s{X: []float32{0, 1, 2, 9}, Y: []float32{0, 0, 0, 0}}
	crowding := make([]int, points.Len())
	grid := spatial.NewGrid(spatial.Config{})
	pool.Do(func(w *jobs.Worker) {
		if err := grid.Build(w, points); err != nil {
			panic(err)
		}
		grid.EachBlock(w, 1.5, func(_ *jobs.Worker, b *spatial.Block) {
			for i, near := range b.Neighbours() {
				crowding[i] = len(near.Index)
			}
		})
	})
	fmt.Println(crowding)
	// Output: [1 2 1 0]
}

func ExampleGrid_Within() {
	grid := spatial.NewGrid(spatial.Config{Period: vec.Vec3{X: 100, Y: 100}})
	points := vec.Vec3s{X: []float32{1, 50}, Y: []float32{5, 5}}
	if err := grid.Build(nil, points); err != nil { // with a worker for nil, in parallel
		panic(err)
	}
	hits := grid.Within(nil, vec.Vec3{X: 99, Y: 5}, 10) // appends to its first argument
	fmt.Printf("%+v\n", hits)
	// Output: [{Index:0 Offset:{X:2 Y:0 Z:0} Distance2:4}]
}
