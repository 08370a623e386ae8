// Package private lets the engine's own packages reach parts of one another that are not public.
//
// A public type embeds a [Part] under an unexported name. That gives it no exported field or method, so only a package
// that may import this one can get at the value, with [Of].
//
// Shared data has its type here. A package that shares methods declares them in its own private.go, on an unexported
// type, so that calls are direct and need no type parameters.
package private

// Part points to what a public type shares.
type Part[T any] struct{ value *T }

// Share returns the part to embed.
func Share[T any](value *T) Part[T] { return Part[T]{value: value} }

func (p *Part[T]) shared() *T { return p.value } //nolint:unused // Of calls it through an interface

// Of returns what the owner of a [Part] shares.
func Of[T any](owner interface{ shared() *T }) *T { return owner.shared() }

// Record is what a soa.Observer shares with the event that delivers it.
type Record[E any] struct {
	Events []E    // those that have not been drained, in order
	Event  string // the name of the event that delivers them, or empty

	// Saved returns an event with zero in every field that is no part of the state. It is nil if there is no such
	// field. It is for one goroutine at a time.
	Saved func(event E) E
}

// Hooks is what a soa.World shares with its schedule and with tools. E is soa.Entity, which cannot be imported here.
type Hooks[E any] struct {
	// The world calls these, in the order of their registration.
	Reset  []func() // by World.Reset
	Shrink []func() // by World.Shrink

	// The world sets these two, for a scan that lasts several steps: rows move meanwhile, but an entity keeps its slot.
	Slots    func() int                      // how many there are, free ones included
	EntityAt func(slot int) (e E, used bool) // any slot may be asked for
}

// AssetKind is what an asset.Kind shares with the package that declares it.
type AssetKind struct {
	// Labels says that the kind's references are only names, like those of animation clips. No store holds values for
	// them, so any text is a name, and none is ever loaded or missing. Set it before the kind is first used.
	Labels bool
}

// Saving is what a scene.Manager shares with the editor. F is soa.Field, which cannot be imported here.
type Saving[F any] struct {
	// Settings holds, by the name of a module, what is saved in place of the settings that it was installed with.
	Settings map[string]F
}
