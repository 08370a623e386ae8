package rules

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/skein/skein/rule"
)

type Env struct {
	Count  int32
	Name   string
	ByKind map[int32]float32
	Rows   [][]float32
	Curve  func(float32) float32
	Shape  interface{ Area() float32 }
}

var calls int

//skein:rule
func (e *Env) method(x *float32) {} // want cannot be a method; make the receiver

//skein:rule
func generic[T any](x *float32) {} // want cannot have type parameters

//skein:rule
func result(x float32) float32 { return x } // want cannot have results; write through

//skein:rule
func empty(env *Env) {} // want needs something of its entity

//skein:rule
func byValue(env Env, x *float32) {} // want env must be a pointer

//skein:rule
func totalByValue(sum rule.Sum[int], x *float32) {} // want sum must be a pointer

//skein:rule
func table(weights []float32, x *float32) {} // want take a pointer to it as the parameter env

//skein:rule
func twice(x *float32, a, b rule.Near[rule.Neighbour]) {} // want only one parameter like b

//skein:rule
func taken(x *float32) {} // want needs the name newTaken

func newTaken() {}

//skein:rule slices
func unmirrored(e *Env) {} // want a struct of numbers with a mirror

//skein:rule
func writesEnv(env *Env, x float32) {
	env.Count++ // want cannot write to env.*rule.Sum
}

//skein:rule
func writesGlobal(x float32) {
	calls++ // want cannot write to env or to a package's variable
}

//skein:rule
func prints(x float32) {
	fmt.Println(x) // want cannot call fmt.Println.*rule.Mark
}

//skein:rule
func sine(x *float64) {
	*x = math.Sin(*x) // want math.Sin does not give the same bits.*use vec.Sin
}

//skein:rule
func draws(x *float32) {
	*x = rand.Float32() // want step.Rand
}

//skein:rule
func looksUp(env *Env, x *float32) {
	*x = env.ByKind[3] // want cannot use a map; use a slice
}

//skein:rule
func compares(env *Env, x *bool) {
	*x = env.Name == "" // want cannot use this string
}

//skein:rule
func indexesText(env *Env, x *byte) {
	*x = env.Name[0] // want cannot use this string
}

//skein:rule
func ragged(env *Env, kind int32, x *float32) {
	*x = env.Rows[kind][0] // want row\*width \+ column
}

//skein:rule
func indirect(env *Env, x *float32) {
	*x = env.Curve(*x) // want call a function by its name
}

//skein:rule
func dynamic(env *Env, x *float32) {
	*x = env.Shape.Area() // want call a function by its name
}

//skein:rule
func appends(x *float32) {
	var list []float32
	*x = append(list, *x)[0] // want cannot use append
}

//skein:rule
func allocates(n int, x *float32) {
	*x = make([]float32, n)[0] // want cannot allocate
}

//skein:rule
func large(i int, x *float32) {
	var bins [1000]float32
	bins[i] = *x // want more than 64 numbers in env
}

//skein:rule
func recursive(n *int) { *n = factorial(*n) }

func factorial(n int) int {
	if n == 0 {
		return 1
	}
	return n * factorial(n-1) // want factorial calls itself.*loop
}

//skein:rule
func chooses(a, b *float32) {
	lesser := a
	if *b < *a { // want depends on the entity; choose between the values
		lesser = b
	}
	*lesser = 0
}

//skein:rule
func hidden(x *uint32) {
	*x = uint32(bits.TrailingZeros32(*x)) // want TrailingZeros32 cannot be compiled.*write it out as a loop
}

//skein:rule
func starts(x float32) {
	go factorial(1) // want cannot use goroutines
}

//skein:rule
func defers(x *float32) {
	defer factorial(1) // want cannot defer
}

//skein:rule
func tangled(x *float32) { // want jumps into the middle of a loop
	if *x > 0 {
		goto second
	}
first:
	*x++
second:
	if *x < 9 {
		goto first
	}
}

//skein:rule
func alwaysRare(x *float64) { *x = math.Mod(*x, 7) } // want every entity would reach math.Mod

func positive(table *[2]float32, i int32) *float32 {
	if table[i] > 0 {
		return &table[i]
	}
	return nil // want keep the value or its index, and a bool
}

//skein:rule
func perhapsNil(env *[2]float32, x *float32, i int32) {
	if p := positive(env, i); p != nil {
		*x = *p
	}
}
