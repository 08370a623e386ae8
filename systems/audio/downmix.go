package audio

import "math"

// A position is where the loudspeaker of a channel stands. Its value is the number of its bit in a WAV channel mask.
type position uint8

const (
	frontLeft position = iota
	frontRight
	frontCenter
	lowFrequency
	backLeft
	backRight
	frontLeftOfCenter
	frontRightOfCenter
	backCenter
	sideLeft
	sideRight
	topCenter
	topFrontLeft
	topFrontCenter
	topFrontRight
	topBackLeft
	topBackCenter
	topBackRight
)

// halfPower is a gain of -3 dB.
const halfPower = math.Sqrt2 / 2

// gains returns how much of a channel goes to the left and to the right.
func (p position) gains() [2]float32 {
	switch p {
	case frontLeft, frontLeftOfCenter:
		return [2]float32{1, 0}
	case frontRight, frontRightOfCenter:
		return [2]float32{0, 1}
	case backLeft, sideLeft, topFrontLeft, topBackLeft:
		return [2]float32{halfPower, 0}
	case backRight, sideRight, topFrontRight, topBackRight:
		return [2]float32{0, halfPower}
	case frontCenter:
		return [2]float32{halfPower, halfPower}
	default:
		return [2]float32{0.5, 0.5}
	}
}

// A downmix is the gains of each channel of a file.
type downmix [][2]float32

// newDownmix needs the layout only for more than two channels. Those that it leaves out are heard on both sides.
func newDownmix(channels int, layout []position) downmix {
	switch channels {
	case 1:
		return downmix{{1, 1}}
	case 2:
		return downmix{{1, 0}, {0, 1}}
	}
	mix := make(downmix, channels)
	for i := range mix {
		mix[i] = topCenter.gains()
		if i < len(layout) {
			mix[i] = layout[i].gains()
		}
	}
	return mix
}

// stereo mixes one sample of each channel.
func (d downmix) stereo(frame []float32) (out [2]float32) {
	for i, sample := range frame {
		out[0] += sample * d[i][0]
		out[1] += sample * d[i][1]
	}
	return out
}

// fitToRange turns a whole sound down if its channels have added up to more than 1, as clipping would distort it.
func fitToRange(samples [][2]float32) {
	var peak float32
	for _, s := range samples {
		peak = max(peak, s[0], -s[0], s[1], -s[1])
	}
	if peak <= 1 {
		return
	}
	for i, s := range samples {
		samples[i] = [2]float32{s[0] / peak, s[1] / peak}
	}
}
