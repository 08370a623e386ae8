package audio

import (
	"math"
	"sync"

	"github.com/skein/skein/soa"
)

// Rate is how many samples a second the mix has.
const Rate = 48_000

const maxVoices = 64

// A voice is a sound that is playing.
type voice struct {
	sound        *Sound
	owner        soa.Entity // none for a cue
	at, step     float64    // in the sound's samples
	gain, target [2]float32
	loop, ending bool
}

func (v *voice) loudness() float32 { return v.target[0] + v.target[1] }

// A mixer is shared by the frames and the speaker's goroutine.
type mixer struct {
	mu     sync.Mutex
	voices [maxVoices]voice
}

// start takes a free voice, or else that of a quieter cue. The caller holds the lock.
func (m *mixer) start(v voice) {
	var taken *voice
	for i := range m.voices {
		other := &m.voices[i]
		if other.sound == nil {
			taken = other
			break
		}
		if other.owner == (soa.Entity{}) && (other.loudness() <= v.loudness() || v.owner != soa.Entity{}) && (taken == nil || other.loudness() < taken.loudness()) {
			taken = other
		}
	}
	if v.gain = v.target; taken != nil {
		*taken = v
	}
}

// Stream fills samples with what comes next in the mix, for ever. Any goroutine may call it.
func (m *mixer) Stream(samples [][2]float64) (n int, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(samples)
	for i := range m.voices {
		if v := &m.voices[i]; v.sound != nil && !v.addTo(samples) {
			*v = voice{}
		}
	}
	for i, s := range samples {
		samples[i] = [2]float64{min(max(s[0], -1), 1), min(max(s[1], -1), 1)}
	}
	return len(samples), true
}

// Err returns nil, as mixing cannot fail.
func (*mixer) Err() error { return nil }

// addTo reports whether there is more to come. Gains glide, since a jump would click.
func (v *voice) addTo(out [][2]float64) bool {
	const glide = 1.0 / 480
	in := v.sound.Samples
	length := float64(len(in))
	for i := range out {
		if v.at >= length && v.loop && length > 0 {
			v.at = math.Mod(v.at, length)
		}
		if v.at >= length || v.ending && v.gain == [2]float32{} {
			return false
		}
		index := int(v.at)
		here, next, part := in[index], in[(index+1)%len(in)], float32(v.at-float64(index))
		for side := range 2 {
			v.gain[side] += min(max(v.target[side]-v.gain[side], -glide), glide)
			out[i][side] += float64((here[side] + (next[side]-here[side])*part) * v.gain[side])
		}
		v.at += v.step
	}
	return true
}
