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

// Orders is a type of input of one's own, such as an order to a unit. Each is submitted
// for a step and a player, and is no part of a snapshot: after a rollback, a step sees
// all that has been submitted for it by then, late arrivals included.
type Orders[T any] struct {
	name    string
	codec   *flat.Codec[T]
	current []Order[T] // those of the latest step

	mu      sync.Mutex
	log     []Order[T] // by step, then by player, then as submitted
	reached uint64     // one more than the highest step that has run
}

// Order is one input.
type Order[T any] struct {
	Step   uint64
	Player int
	Value  T
}

// An inputType is the Orders of any type.
type inputType interface {
	describe() (name, shape string)
	open(step uint64)
	erase(step uint64)
	drop()
	appendCurrent(list []RawOrder) []RawOrder
	submitRaw(step uint64, order RawOrder) error
}

// NewOrders adds a type of input. T must be flat, as for [NewEvent].
func NewOrders[T any](s *Schedule, name string) *Orders[T] {
	s.mustBeIdle("adding the input " + name)
	codec, err := flat.New[T]()
	if err != nil {
		panic(fmt.Sprintf("systems: input %q: %v", name, err))
	}
	if name == "" || s.inputType(name) != nil {
		panic(fmt.Sprintf("systems: the input name %q is empty or taken; choose another", name))
	}
	o := &Orders[T]{name: name, codec: codec}
	s.inputs = append(s.inputs, o)
	return o
}

func (s *Schedule) inputType(name string) inputType {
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
	if step < o.reached && o.reached-step > InputWindow {
		return fmt.Errorf("input %q for step %d comes %d steps late; at most %d can be rolled back", o.name, step, o.reached-step, InputWindow)
	}
	at := sort.Search(len(o.log), func(i int) bool {
		return cmp.Or(cmp.Compare(o.log[i].Step, step), cmp.Compare(o.log[i].Player, player)) > 0
	})
	o.log = slices.Insert(o.log, at, Order[T]{step, player, value})
	return nil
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

func (o *Orders[T]) from(step uint64) int {
	return sort.Search(len(o.log), func(i int) bool { return o.log[i].Step >= step })
}

func (o *Orders[T]) open(step uint64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.current = append(o.current[:0], o.log[o.from(step):o.from(step+1)]...)
	o.reached = max(o.reached, step+1)
	if stale := o.from(o.reached - min(o.reached, InputWindow)); stale > len(o.log)/2 {
		o.log = slices.Delete(o.log, 0, stale)
	}
}

// replace makes values the only orders for a step.
func (o *Orders[T]) replace(step uint64, values ...T) {
	o.mu.Lock()
	defer o.mu.Unlock()
	at := o.from(step)
	o.log = slices.Delete(o.log, at, o.from(step+1))
	for i, value := range values {
		o.log = slices.Insert(o.log, at+i, Order[T]{Step: step, Value: value})
	}
}

func (o *Orders[T]) describe() (name, shape string) { return o.name, o.codec.Shape() }

// RawOrder is an order of any type, or the keys and mouse of one step, as a replay stores it.
type RawOrder struct {
	Type   string `json:"type"`
	Shape  string `json:"shape"` // the layout of Value
	Player int    `json:"player"`
	Value  []byte `json:"value"`
}

// AppendInput appends to list all the input that the latest step saw.
func (s *Schedule) AppendInput(list []RawOrder) []RawOrder {
	for _, in := range s.inputs {
		list = in.appendCurrent(list)
	}
	return list
}

// ReplaceInput makes list, from [Schedule.AppendInput], the only input of the next step.
// The device is ignored for that step.
func (s *Schedule) ReplaceInput(list []RawOrder) error {
	s.mustBeIdle("replacing input")
	for _, in := range s.inputs {
		in.erase(s.step)
	}
	for _, order := range list {
		in := s.inputType(order.Type)
		if in == nil {
			return fmt.Errorf("this program has no input %q", order.Type)
		}
		if _, shape := in.describe(); shape != order.Shape {
			return fmt.Errorf("input %q has changed from %s to %s", order.Type, order.Shape, shape)
		}
		if err := in.submitRaw(s.step, order); err != nil {
			return err
		}
	}
	s.scripted = true
	return nil
}

// DropInput forgets all input, past and to come, so that after a restore the steps start afresh.
func (s *Schedule) DropInput() {
	s.mustBeIdle("dropping input")
	s.device.LoseFocus()
	s.Sample()
	s.unconsumed = change{}
	for _, in := range s.inputs {
		in.drop()
	}
}

func (o *Orders[T]) drop() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.log, o.current, o.reached = o.log[:0], o.current[:0], 0
}

func (o *Orders[T]) erase(step uint64) { o.replace(step) }

func (o *Orders[T]) appendCurrent(list []RawOrder) []RawOrder {
	for _, order := range o.current {
		list = append(list, RawOrder{o.name, o.codec.Shape(), order.Player, o.Encode(nil, order.Value)})
	}
	return list
}

func (o *Orders[T]) submitRaw(step uint64, order RawOrder) error {
	value, err := o.Decode(order.Value)
	if err != nil {
		return err
	}
	return o.Submit(step, order.Player, value)
}
