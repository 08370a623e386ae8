package audio

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/skein/skein/asset"
)

// A file can hold this many samples: over 20 minutes at 48 kHz.
const maxSamples = 1 << 26

var errTooLong = fmt.Errorf("it has over %d samples; shorten it", maxSamples)

// Sounds is the kind of asset that a [Sound] is. Files can be Ogg Vorbis, or WAV with integer, float, A-law or µ-law
// samples. More than two channels are mixed down to two. A missing sound is silent.
var Sounds = asset.NewKind(asset.KindConfig[Sound]{Name: "sound", Prepare: (*Sound).prepare})

func (s *Sound) prepare() error {
	if s.Rate < 1 || s.Rate > 1_000_000 {
		return fmt.Errorf("it has %d samples a second; give it 1 to 1000000", s.Rate)
	}
	return nil
}

// Sound is samples for the left and the right, from -1 to 1.
type Sound struct {
	Rate    int
	Samples [][2]float32
}

// convertIt is the remedy for a file in a form that is not read.
const convertIt = "save it as Ogg Vorbis, or as WAV with PCM or float samples"

func readSound(f *asset.File) (s *Sound, err error) {
	switch {
	case bytes.HasPrefix(f.Data, []byte("OggS")):
		s, err = readOgg(f.Data, f.Warn)
	case isWAV(f.Data):
		s, err = readWAV(f.Data, f.Warn)
	default:
		err = errors.New("it is neither a WAV nor an Ogg file; " + convertIt)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return s, nil
}
