package audio

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// The format tags of WAV that are read.
const (
	tagPCM        = 1
	tagFloat      = 3
	tagALaw       = 6
	tagMuLaw      = 7
	tagExtensible = 0xfffe // the true tag comes later, after a channel mask
)

// compressions names the commoner tags that are not read.
var compressions = map[uint16]string{
	0x02: "Microsoft ADPCM", 0x11: "IMA ADPCM", 0x31: "GSM", 0x50: "MP2", 0x55: "MP3", 0xff: "AAC", 0x2000: "AC-3",
}

// wavLayouts is the usual order of the channels by their count, for a file with no channel mask.
var wavLayouts = map[int][]position{
	3: {frontLeft, frontRight, frontCenter},
	4: {frontLeft, frontRight, backLeft, backRight},
	5: {frontLeft, frontRight, frontCenter, backLeft, backRight},
	6: {frontLeft, frontRight, frontCenter, lowFrequency, backLeft, backRight},
	7: {frontLeft, frontRight, frontCenter, lowFrequency, backCenter, sideLeft, sideRight},
	8: {frontLeft, frontRight, frontCenter, lowFrequency, backLeft, backRight, sideLeft, sideRight},
}

// wavFormat is what a "fmt " chunk says.
type wavFormat struct {
	rate, channels int
	frameSize      int // the bytes of one sample of every channel
	layout         []position
	decode         sampleDecoder
}

// A sampleDecoder returns the sample at the start of some bytes, where 1 is full scale.
type sampleDecoder func(data []byte) float64

func parseWAVFormat(chunk []byte, order binary.ByteOrder) (wavFormat, error) {
	const plainSize, extensibleSize = 16, 40
	if len(chunk) < plainSize || order.Uint16(chunk) == tagExtensible && len(chunk) < extensibleSize {
		return wavFormat{}, errors.New(`its "fmt " chunk is cut short`)
	}
	tag := order.Uint16(chunk)
	f := wavFormat{channels: int(order.Uint16(chunk[2:])), rate: int(order.Uint32(chunk[4:]))}
	if f.channels == 0 {
		return f, errors.New("it has no channels")
	}
	bits := int(order.Uint16(chunk[14:]))
	width := (bits + 7) / 8
	f.frameSize = max(int(order.Uint16(chunk[12:])), f.channels*width)
	f.layout = wavLayouts[f.channels]
	if tag == tagExtensible {
		tag = order.Uint16(chunk[24:])
		if mask := order.Uint32(chunk[20:]); mask != 0 {
			f.layout = layoutOfMask(mask)
		}
	}

	switch {
	case tag == tagPCM && width == 1:
		f.decode = func(data []byte) float64 { return float64(data[0])/128 - 1 }
	case tag == tagPCM && width >= 2 && width <= 8:
		f.decode = signedDecoder(width, order)
	case tag == tagFloat && bits == 32:
		f.decode = func(data []byte) float64 { return float64(math.Float32frombits(order.Uint32(data))) }
	case tag == tagFloat && bits == 64:
		f.decode = func(data []byte) float64 { return math.Float64frombits(order.Uint64(data)) }
	case tag == tagALaw && bits == 8:
		f.decode = decodeALaw
	case tag == tagMuLaw && bits == 8:
		f.decode = decodeMuLaw
	default:
		name := cmp.Or(compressions[tag], fmt.Sprintf("of format %#x with %d bits", tag, bits))
		return f, fmt.Errorf("its samples are %s, which cannot be read; %s", name, convertIt)
	}
	return f, nil
}

func layoutOfMask(mask uint32) (layout []position) {
	for p := frontLeft; p <= topBackRight; p++ {
		if mask&(1<<p) != 0 {
			layout = append(layout, p)
		}
	}
	return layout
}

// signedDecoder reads integers of width bytes. Those with fewer bits, such as 12 or 20, fill them from the top.
func signedDecoder(width int, order binary.ByteOrder) sampleDecoder {
	bigEndian := order == binary.BigEndian
	return func(data []byte) float64 {
		var top uint64 // the sample, in the highest bytes
		for i, b := range data[:width] {
			if bigEndian {
				top |= uint64(b) << (56 - 8*i)
			} else {
				top = top>>8 | uint64(b)<<56
			}
		}
		return float64(int64(top)) / (1 << 63)
	}
}

// decodeALaw follows G.711. A code is a sign, 3 bits of exponent and 4 of mantissa, with every other bit inverted.
func decodeALaw(data []byte) float64 {
	code := int(data[0] ^ 0x55)
	magnitude := (code&0x0f)<<4 + 8
	if exponent := code >> 4 & 7; exponent > 0 {
		magnitude = (magnitude + 0x100) << (exponent - 1)
	}
	if code&0x80 == 0 {
		magnitude = -magnitude
	}
	return float64(magnitude) / (1 << 15)
}

// decodeMuLaw follows G.711. A code has the same fields as in A-law, with every bit inverted.
func decodeMuLaw(data []byte) float64 {
	const bias = 0x84
	code := int(^data[0])
	magnitude := ((code&0x0f)<<3+bias)<<(code>>4&7) - bias
	if code&0x80 != 0 {
		magnitude = -magnitude
	}
	return float64(magnitude) / (1 << 15)
}
