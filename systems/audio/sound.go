package audio

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/vorbis"
	"github.com/gopxl/beep/v2/wav"

	"github.com/skein/skein/asset"
)

// A file can hold this many samples: over 20 minutes at 48 kHz.
const maxSamples = 1 << 26

// Sounds is the kind of asset that a [Sound] is. Files can be Ogg Vorbis, or WAV with whole
// samples of 8, 16 or 24 bits. A missing sound is silent.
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

func readSound(f *asset.File) (s *Sound, err error) {
	defer func() {
		if recover() != nil { // the decoders trust their input
			err = errors.New("it is damaged")
		}
		if err != nil {
			s, err = nil, fmt.Errorf("%s: %w; save it as Ogg Vorbis, or as WAV of 8, 16 or 24 bits", f.Name, err)
		}
	}()
	var stream beep.StreamSeekCloser
	var format beep.Format
	switch {
	case bytes.HasPrefix(f.Data, []byte("OggS")):
		stream, format, err = vorbis.Decode(io.NopCloser(bytes.NewReader(f.Data)))
	case wholeRIFF(f.Data):
		stream, format, err = wav.Decode(bytes.NewReader(f.Data))
	default:
		err = errors.New("it is cut short, or is no sound that can be read")
	}
	if err != nil {
		return nil, err
	}
	s, block := &Sound{Rate: int(format.SampleRate)}, make([][2]float64, 1024)
	for n := 1; n > 0 && len(s.Samples) <= maxSamples; {
		n, _ = stream.Stream(block)
		for _, sample := range block[:n] {
			s.Samples = append(s.Samples, [2]float32{float32(sample[0]), float32(sample[1])})
		}
	}
	if len(s.Samples) > maxSamples {
		err = fmt.Errorf("it has over %d samples", maxSamples)
	}
	return s, cmp.Or(err, stream.Err())
}

// wholeRIFF checks the sizes of the chunks up to the samples, which the decoder would allocate.
func wholeRIFF(data []byte) bool {
	for at := 12; bytes.HasPrefix(data, []byte("RIFF")) && at+8 <= len(data); {
		size := int(binary.LittleEndian.Uint32(data[at+4:]))
		if string(data[at:at+4]) == "data" {
			return at+8+size <= len(data)
		}
		at += 8 + size + size%2
	}
	return false
}
