package vec_test

import (
	"fmt"
	"math"

	"github.com/skein/skein/vec"
)

func Example() {
	quarter := vec.AxisAngle(vec.Vec3{Y: 1}, math.Pi/2)
	pose := vec.Compose(vec.Vec3{X: 10}, quarter, vec.Vec3{X: 2, Y: 2, Z: 2})
	fmt.Printf("%.1f\n", pose.Point(vec.Vec3{X: 1, Y: 1}))
	// Output: {10.0 2.0 -2.0}
}

func ExampleAddScaled() {
	height, speed := []float32{10, 20, 30}, []float32{-4, -50, 2}
	vec.AddScaled(height, speed, 0.5)
	vec.ClampAll(height, 0, 100)
	fmt.Println(height, vec.Sum(height))
	// Output: [8 0 31] 39
}

func ExampleNewRand() {
	const seed, step, entity, stream = 1, 600, 42, 0
	a, b := vec.NewRand(seed, step, entity, stream), vec.NewRand(seed, step, entity, stream)
	fmt.Println(a.Normal() == b.Normal())
	// Output: true
}
