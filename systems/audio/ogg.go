package audio

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/jfreymuth/oggvorbis"
)

// vorbisLayouts is the order of the channels by their count, from section 4.3.9 of the Vorbis I specification.
var vorbisLayouts = map[int][]position{
	3: {frontLeft, frontCenter, frontRight},
	4: {frontLeft, frontRight, backLeft, backRight},
	5: {frontLeft, frontCenter, frontRight, backLeft, backRight},
	6: {frontLeft, frontCenter, frontRight, backLeft, backRight, lowFrequency},
	7: {frontLeft, frontCenter, frontRight, sideLeft, sideRight, backCenter, lowFrequency},
	8: {frontLeft, frontCenter, frontRight, sideLeft, sideRight, backLeft, backRight, lowFrequency},
}

// firstPage is how a stream begins: the mark of a page, the version, and the flag of a first page.
const firstPage = "OggS\x00\x02"

func readOgg(data []byte, warn func(string)) (s *Sound, err error) {
	defer func() {
		if recover() != nil { // the decoder trusts its input
			s, err = nil, errors.New("it is damaged")
		}
	}()
	stream, err := oggvorbis.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is damaged, or holds another codec such as Opus or FLAC (%w); %s", err, convertIt)
	}
	channels := stream.Channels()
	if channels == 0 {
		return nil, errors.New("it has no channels")
	}
	if bytes.Count(data, []byte(firstPage)) > 1 {
		warn("it holds several streams, and only the first is played")
	}
	mix := newDownmix(channels, vorbisLayouts[channels])
	s = &Sound{Rate: stream.SampleRate()}
	block := make([]float32, 1024*channels)
	for {
		n, err := stream.Read(block)
		for at := 0; at+channels <= n; at += channels {
			s.Samples = append(s.Samples, mix.stereo(block[at:at+channels]))
		}
		if len(s.Samples) > maxSamples {
			return nil, errTooLong
		}
		if err != nil && !errors.Is(err, io.EOF) {
			warn(fmt.Sprintf("it is damaged or cut short (%v), and ends after %d samples", err, len(s.Samples)))
		}
		if err != nil || n == 0 {
			fitToRange(s.Samples)
			return s, nil
		}
	}
}
