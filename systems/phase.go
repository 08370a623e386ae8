package systems

// Phase says when a system runs.
type Phase uint8

// The phases.
const (
	Fixed Phase = iota // in every fixed step
	Start              // once, before the first step
	Frame              // once a frame, after its steps
	Edit               // once a frame in edit mode, in place of the steps
	Stop               // once, at the end
	phaseCount
)

// String returns the phase's name in lower case.
func (p Phase) String() string {
	return [phaseCount]string{"fixed", "start", "frame", "edit", "stop"}[p]
}
