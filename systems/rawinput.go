package systems

import "fmt"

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
		in := s.inputNamed(order.Type)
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
	s.inputReplaced = true
	return nil
}

// DropInput forgets all input, past and to come, so that after a restore the steps start afresh.
func (s *Schedule) DropInput() {
	s.mustBeIdle("dropping input")
	s.device.LoseFocus()
	s.Sample()
	s.unconsumed = inputDelta{}
	s.takeRequests()
	for _, in := range s.inputs {
		in.reset()
	}
}
