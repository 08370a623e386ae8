//go:build audio

package speaker

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
)

// A process can make one context, and never closes it.
var device struct {
	sync.Once
	*oto.Context
	err error
}

// Open plays a source until stop is called, or else calls fail once.
func Open(source Source, rate int, fail func(error)) (stop func()) {
	device.Do(func() {
		var ready chan struct{}
		device.Context, ready, device.err = oto.NewContext(&oto.NewContextOptions{SampleRate: rate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: 30 * time.Millisecond})
		if device.err == nil {
			<-ready
			device.err = device.Err() // only this tells of a missing device
		}
	})
	if device.err != nil {
		first, _, _ := strings.Cut(device.err.Error(), ", ") // ALSA has a reason for each device that it tried
		fail(fmt.Errorf("no device can play it (%s)", first))
		return func() {}
	}
	player := device.NewPlayer(&reader{source: source})
	player.SetBufferSize(8 * rate / 25)
	player.Play()
	return player.Pause
}

type reader struct {
	source Source
	block  [512][2]float64
}

func (r *reader) Read(p []byte) (int, error) {
	n, _ := r.source.Stream(r.block[:min(len(r.block), len(p)/8)])
	for i := range 2 * n {
		binary.LittleEndian.PutUint32(p[4*i:], math.Float32bits(float32(r.block[i/2][i%2])))
	}
	return 8 * n, nil
}
