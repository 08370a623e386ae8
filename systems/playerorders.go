package systems

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"sync"

	"github.com/skein/skein/internal/schema/flat"
)

// InputWindow is for how many steps input is kept after its step has run, and so the
// longest rollback that can run again as it did.
const InputWindow = 1024

// Orders is a type of player input of one's own, such as an order to a unit. Each is submitted
// for a step and a player, and is no part of a snapshot: after a rollback, a step sees
// all that has been submitted for it by then, late arrivals included.
type Orders[T any] struct {
	name    string         // is unique in its schedule, and is what replays store
	codec   *flat.Codec[T] // gives a value's portable bytes
	current []Order[T]     // those of the latest step; a copy, so that systems read it with no lock

	mu         sync.Mutex // guards the rest, which Submit uses from any goroutine
	log        []Order[T] // sorted by step, then by player, then as submitted
	stepsBegun uint64     // one more than the highest step that has begun
}

// Order is one input.
type Order[T any] struct {
	Step   uint64
	Player int
	Value  T
}

// An inputType is the Orders of any type.
type inputType interface {
	// describe returns the name, and the layout of a value's portable bytes.
	describe() (name, shape string)

	// beginStep makes the orders that have been submitted for a step the current ones.
	beginStep(step uint64)

	// erase forgets the orders for one step.
	erase(step uint64)

	// reset forgets all orders, and which steps have run.
	reset()

	// appendCurrent appends the current orders in their portable form.
	appendCurrent(list []RawOrder) []RawOrder

	// submitRaw submits an order from appendCurrent.
	submitRaw(step uint64, order RawOrder) error
}

// An inputLog is the Orders in which a schedule logs input of its own. A field of type Orders would have every
// package that uses a Schedule compile their methods again.
type inputLog[T any] interface {
	inputType
	Current() []Order[T]

	// add logs a value for player 0, however late.
	add(step uint64, value T)
}

// NewOrders adds a type of input. T must be flat, as for [NewEvent].
func NewOrders[T any](s *Schedule, name string) *Orders[T] {
	s.mustBeIdle("adding the input " + name)
	codec, err := flat.New[T]()
	if err != nil {
		panic(fmt.Sprintf("systems: input %q: %v", name, err))
	}
	if name == "" || s.inputNamed(name) != nil {
		panic(fmt.Sprintf("systems: the input name %q is empty or taken; choose another", name))
	}
	o := &Orders[T]{name: name, codec: codec}
	s.inputs = append(s.inputs, o)
	return o
}

// inputNamed returns the type of input with a name, or nil.
func (s *Schedule) inputNamed(name string) inputType {
	for _, in := range s.inputs {
		if own, _ := in.describe(); own == name {
			return in
		}
	}
	return nil
}

// Submit adds an order. Any goroutine may call it. One for a step that has begun counts
// only once that step is rolled back and run again, and is an error if it is more than
// [InputWindow] steps late.
func (o *Orders[T]) Submit(step uint64, player int, value T) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if step < o.stepsBegun && o.stepsBegun-step > InputWindow {
		return fmt.Errorf("input %q for step %d comes %d steps late; at most %d can be rolled back",
			o.name, step, o.stepsBegun-step, InputWindow)
	}
	o.insert(Order[T]{Step: step, Player: player, Value: value})
	return nil
}

// insert puts an order after those that its player has already submitted for its step. The caller holds the lock.
func (o *Orders[T]) insert(order Order[T]) {
	at := sort.Search(len(o.log), func(i int) bool {
		return cmp.Or(cmp.Compare(o.log[i].Step, order.Step), cmp.Compare(o.log[i].Player, order.Player)) > 0
	})
	o.log = slices.Insert(o.log, at, order)
}

// Current returns the orders for the step under way, by player and then as each
// submitted them. Do not modify or keep the slice.
func (o *Orders[T]) Current() []Order[T] { return o.current }

// Encode appends a value's portable bytes to b, for sending to a peer.
func (o *Orders[T]) Encode(b []byte, value T) []byte { return o.codec.Append(b, &value) }

// Decode undoes [Orders.Encode].
func (o *Orders[T]) Decode(b []byte) (value T, err error) {
	if len(b) != o.codec.Size() {
		return value, fmt.Errorf("input %q takes %d bytes, not %d", o.name, o.codec.Size(), len(b))
	}
	return o.codec.Decode(b), nil
}

// firstFrom returns the index in the log of the first order for this step or a later one.
// The caller holds the lock.
func (o *Orders[T]) firstFrom(step uint64) int {
	return sort.Search(len(o.log), func(i int) bool { return o.log[i].Step >= step })
}

// beginStep implements inputType.
func (o *Orders[T]) beginStep(step uint64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	lo, hi := o.firstFrom(step), o.firstFrom(step+1)
	o.current = append(o.current[:0], o.log[lo:hi]...)
	o.stepsBegun = max(o.stepsBegun, step+1)

	// Deleting moves the rest of the log, so it waits until most of the log has expired.
	oldestKept := o.stepsBegun - min(o.stepsBegun, InputWindow)
	if expired := o.firstFrom(oldestKept); expired > len(o.log)/2 {
		o.log = slices.Delete(o.log, 0, expired)
	}
}

// add implements inputLog.
//
//nolint:unused // the linter misses calls through a generic interface
func (o *Orders[T]) add(step uint64, value T) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.insert(Order[T]{Step: step, Value: value})
}

// describe implements inputType.
func (o *Orders[T]) describe() (name, shape string) { return o.name, o.codec.Shape() }

// reset implements inputType.
func (o *Orders[T]) reset() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.log = o.log[:0]
	o.current = o.current[:0]
	o.stepsBegun = 0
}

// erase implements inputType.
func (o *Orders[T]) erase(step uint64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.log = slices.Delete(o.log, o.firstFrom(step), o.firstFrom(step+1))
}

// appendCurrent implements inputType.
func (o *Orders[T]) appendCurrent(list []RawOrder) []RawOrder {
	for _, order := range o.current {
		list = append(list, RawOrder{
			Type:   o.name,
			Shape:  o.codec.Shape(),
			Player: order.Player,
			Value:  o.Encode(nil, order.Value),
		})
	}
	return list
}

// submitRaw implements inputType.
func (o *Orders[T]) submitRaw(step uint64, order RawOrder) error {
	value, err := o.Decode(order.Value)
	if err != nil {
		return err
	}
	return o.Submit(step, order.Player, value)
}
