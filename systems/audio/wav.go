package audio

// A WAV file is a header and then chunks, each padded to an even length:
//
//	"RIFF" size "WAVE" │ "fmt " size format │ … │ "data" size samples │ …
//
// RIFX is the same in big-endian order. RF64 and BW64 keep the size of the samples in a chunk "ds64". A program that
// writes to a pipe cannot go back to fill the sizes in, and leaves a placeholder.

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

const (
	wavHeaderSize   = 12
	chunkHeaderSize = 8

	// Placeholders are 0, or near 2 or 4 GiB. No true size is so large, as that is the limit of an asset.
	leastLargePlaceholder = 0x7ff00000
)

func isWAV(data []byte) bool {
	return len(data) >= wavHeaderSize && string(data[8:12]) == "WAVE" &&
		slices.Contains([]string{"RIFF", "RIFX", "RF64", "BW64"}, string(data[:4]))
}

// wavChunks is the parts of a file that matter for playing it.
type wavChunks struct {
	order           binary.ByteOrder
	format, samples []byte // nil if the file lacks them
	missing         uint64 // how many bytes of samples the file promises and does not have
}

func readWAV(data []byte, warn func(string)) (*Sound, error) {
	chunks := findChunks(data)
	if chunks.format == nil {
		return nil, errors.New(`it has no "fmt " chunk, so it is damaged or cut short`)
	}
	if chunks.samples == nil {
		return nil, errors.New(`it has no "data" chunk, so it is damaged or cut short`)
	}
	format, err := parseWAVFormat(chunks.format, chunks.order)
	if err != nil {
		return nil, err
	}
	count := len(chunks.samples) / format.frameSize
	if count > maxSamples {
		return nil, errTooLong
	}
	if chunks.missing > 0 {
		warn(fmt.Sprintf("it is cut short by %d bytes, and ends after %d samples", chunks.missing, count))
	}

	s := &Sound{Rate: format.rate, Samples: make([][2]float32, count)}
	mix := newDownmix(format.channels, format.layout)
	frame := make([]float32, format.channels)
	sampleSize := format.frameSize / format.channels
	hasNaN := false
	for i := range s.Samples {
		for channel := range frame {
			sample := format.decode(chunks.samples[i*format.frameSize+channel*sampleSize:])
			if math.IsNaN(sample) {
				hasNaN = true
				sample = 0
			}
			frame[channel] = float32(min(max(sample, -1), 1))
		}
		s.Samples[i] = mix.stereo(frame)
	}
	if hasNaN {
		warn("some of its samples are NaN, and count as 0")
	}
	fitToRange(s.Samples)
	return s, nil
}

func findChunks(data []byte) wavChunks {
	c := wavChunks{order: binary.LittleEndian}
	if string(data[:4]) == "RIFX" {
		c.order = binary.BigEndian
	}
	var longSize uint64 // from "ds64"
	rest := data[wavHeaderSize:]
	for len(rest) >= chunkHeaderSize && (c.format == nil || c.samples == nil) {
		name, size := string(rest[:4]), uint64(c.order.Uint32(rest[4:]))
		rest = rest[chunkHeaderSize:]
		if name == "data" {
			if size == math.MaxUint32 && longSize != 0 {
				size = longSize
			}
			if size >= leastLargePlaceholder || size == 0 && !c.startsWithChunk(rest) {
				size = uint64(len(rest))
			}
		}
		body := rest[:min(size, uint64(len(rest)))]
		switch {
		case name == "fmt ":
			c.format = body
		case name == "data":
			c.samples = body
			c.missing = size - uint64(len(body))
		case name == "ds64" && len(body) >= 16:
			longSize = c.order.Uint64(body[8:])
		}
		rest = rest[len(body):]
		if size%2 == 1 && len(rest) > 0 && !c.lacksPadding(rest) {
			rest = rest[1:]
		}
	}
	return c
}

// lacksPadding reports whether the next chunk follows one of odd length at once, as some programs write it.
func (c *wavChunks) lacksPadding(rest []byte) bool {
	return c.startsWithChunk(rest) && !c.startsWithChunk(rest[1:])
}

// startsWithChunk reports whether data starts with a printable name, and a size that fits.
func (c *wavChunks) startsWithChunk(data []byte) bool {
	if len(data) < chunkHeaderSize || slices.ContainsFunc(data[:4], func(b byte) bool { return b < ' ' || b > '~' }) {
		return false
	}
	return string(data[:4]) == "data" || uint64(c.order.Uint32(data[4:])) <= uint64(len(data)-chunkHeaderSize)
}
