package rule

// Number is the types that a [Sum], a [Least] or a [Greatest] can hold.
type Number interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Sum is a total that adds up numbers.
//
// A total is a result of a rule for all entities together, which the rule takes by pointer. It is zero when the rule
// begins for an entity. The entities' totals are then merged in a fixed order, first within each chunk or block and
// then one of those after another, so the result has the same bits on any workers. Any type whose pointer has a method
// like [Sum.Merge] is a total, so programs can write their own.
type Sum[T Number] struct{ sum T }

// Add adds a number.
func (s *Sum[T]) Add(x T) { s.sum += T(x) } //nolint:unconvert // it stops a product from being fused with the sum

// Value returns the sum.
func (s *Sum[T]) Value() T { return s.sum }

// Merge adds other sums, in order. The engine calls it, and a rule has no need to.
func (s *Sum[T]) Merge(others []Sum[T]) {
	sum := s.sum
	for _, other := range others {
		sum += other.sum
	}
	s.sum = sum
}

// Count is a total that counts. See [Sum] for what a total is.
type Count struct{ n int }

// Add counts one more.
func (c *Count) Add() { c.n++ }

// Value returns the count.
func (c *Count) Value() int { return c.n }

// Merge adds other counts.
func (c *Count) Merge(others []Count) {
	n := c.n
	for _, other := range others {
		n += other.n
	}
	c.n = n
}

// Least is a total that keeps the least number, as the built-in min does.
type Least[T Number] struct {
	least T
	some  bool
}

// Add offers a number.
func (l *Least[T]) Add(x T) {
	if l.some {
		x = min(l.least, x)
	}
	*l = Least[T]{least: x, some: true}
}

// Value returns the least number, and whether there was any.
func (l *Least[T]) Value() (least T, ok bool) { return l.least, l.some }

// Merge offers the numbers of others.
func (l *Least[T]) Merge(others []Least[T]) {
	for _, other := range others {
		if other.some {
			l.Add(other.least)
		}
	}
}

// Greatest is a total that keeps the greatest number, as the built-in max does.
type Greatest[T Number] struct {
	greatest T
	some     bool
}

// Add offers a number.
func (g *Greatest[T]) Add(x T) {
	if g.some {
		x = max(g.greatest, x)
	}
	*g = Greatest[T]{greatest: x, some: true}
}

// Value returns the greatest number, and whether there was any.
func (g *Greatest[T]) Value() (greatest T, ok bool) { return g.greatest, g.some }

// Merge offers the numbers of others.
func (g *Greatest[T]) Merge(others []Greatest[T]) {
	for _, other := range others {
		if other.some {
			g.Add(other.greatest)
		}
	}
}
