// Package private lets package systems reach parts of package soa that are not in the public API.
//
// A public type embeds a [Part] under an unexported name. That gives it no exported field or method, so only a package
// that may import this one can get at the value, with [Of].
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

// Hooks is what a soa.World shares with its schedule: functions that it calls, in the order of their registration.
type Hooks struct {
	Reset  []func() // by World.Reset
	Shrink []func() // by World.Shrink
}
