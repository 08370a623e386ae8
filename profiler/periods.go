package profiler

import "time"

// maxPeriods is twice the fewest that a long run is cut into.
const maxPeriods = 512

// Period sums up some consecutive frames. A run's periods cover its whole length: whenever there would be too many,
// each two become one.
type Period struct {
	FirstFrame int           `json:"first"` // the number of its first frame
	Frames     int           `json:"frames"`
	Steps      int           `json:"steps"`
	Clamped    int           `json:"clamped,omitempty"` // frames that reached their limit of steps
	Work       time.Duration `json:"work"`              // of all its frames together
	Longest    time.Duration `json:"longest"`           // the work of its slowest frame
	Lost       time.Duration `json:"lost,omitempty"`    // to other programs; see [Contention]
}

func (p *Period) add(other Period) {
	p.Frames += other.Frames
	p.Steps += other.Steps
	p.Clamped += other.Clamped
	p.Work += other.Work
	p.Longest = max(p.Longest, other.Longest)
	p.Lost += other.Lost
}

type periods struct {
	list  []Period
	level int // a full one has 2 to this power of frames
}

func (ps *periods) add(f *FrameStats) {
	if f.Number>>ps.level == maxPeriods {
		for i := range maxPeriods / 2 {
			ps.list[i] = ps.list[2*i]
			ps.list[i].add(ps.list[2*i+1])
		}
		ps.list = ps.list[:maxPeriods/2]
		ps.level++
	}
	if f.Number>>ps.level == len(ps.list) {
		ps.list = append(ps.list, Period{FirstFrame: f.Number})
	}
	one := Period{Frames: 1, Steps: f.Steps, Work: f.Work, Longest: f.Work, Lost: f.Lost}
	if f.Dropped > 0 {
		one.Clamped = 1
	}
	ps.list[len(ps.list)-1].add(one)
}
