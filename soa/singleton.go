package soa

// Singleton is a value that belongs to the world as a whole. It is hashed and saved
// like a component.
//
// The handle from [NewSingleton] is direct, like a [Component]. A system uses one
// from [ReadSingleton] or [WriteSingleton].
type Singleton[T any] struct {
	c      *component
	access *Access // that it was declared with; nil if it is used directly
	write  bool    // that access may set it
}

// NewSingleton registers a singleton, whose value is initial now and after
// [World.Reset]. Registering it again returns the same one, with its present value.
//
// T may be a slice, which is kept as a [List] is. Whoever may set it may also change its elements in place.
func NewSingleton[T any](w *World, name string, initial T, options ...Option) Singleton[T] {
	c := register[T, struct{}](w, name, InSingleton, options).c
	if c.singleton == nil {
		r := newRows(c)
		r.resize(1)
		c.singleton = &r
		c.initial = addressOf(&initial)
		if c.pool != nil {
			c.cloneList(c.initial)
		}
		c.writeInitial(c.singleton)
	}
	return Singleton[T]{c: c}
}

// writeInitial stores the initial value of the singleton c in r, which is its row in a world or in a snapshot.
func (c *component) writeInitial(r *rows) { c.writeRow(c.firstColumnOf(r), 0, c.initial) }

// ReadSingleton declares that a reads s.
func ReadSingleton[T any](a *Access, s Singleton[T]) Singleton[T] {
	a.declare(s.Schema().info(), false)
	return Singleton[T]{c: s.c, access: a}
}

// WriteSingleton declares that a reads and sets s.
func WriteSingleton[T any](a *Access, s Singleton[T]) Singleton[T] {
	a.declare(s.Schema().info(), true)
	return Singleton[T]{c: s.c, access: a, write: true}
}

// Schema describes the singleton. Its fields ignore the entity that they are given.
func (s Singleton[T]) Schema() Schema { return Schema{c: s.c} }

// Get returns the value.
func (s Singleton[T]) Get() T {
	s.c.check(s.access)
	return load[T](s.c, s.c.firstColumnOf(s.c.singleton), 0)
}

// Set replaces the value. It panics inside a parallel query.
func (s Singleton[T]) Set(value T) {
	s.c.checkWrite(s.access, s.write, Entity{})
	store(s.c, s.c.firstColumnOf(s.c.singleton), 0, value)
}
