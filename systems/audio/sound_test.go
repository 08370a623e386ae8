package audio_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/systems/audio"
)

func stored(t testing.TB, name string) string { return simtest.Reopen(t, "testdata").Text(name) }

// read returns the folder too, for its log.
func read(t *testing.T, data string) (*audio.Sound, *simtest.Folder, error) {
	f := simtest.NewFolder(t, "a.wav", data)
	newAudio(f)
	ref, _, err := audio.Sounds.Load(f.Store, "a.wav")
	return audio.Sounds.Find(f.Store, ref), f, err
}

// steady describes a file whose samples are all alike, and checks its warnings.
func steady(t *testing.T, data string, warnings ...string) string {
	t.Helper()
	s, f, err := read(t, data)
	simtest.Must(t, err)
	f.Logged(warnings...)
	return fmt.Sprintf("%d of %.2f at %d", len(s.Samples), slices.Compact(slices.Clone(s.Samples)), s.Rate)
}

func chunk(name, body string) string {
	return name + string(binary.LittleEndian.AppendUint32(nil, uint32(len(body)))) + body
}

// wav makes a file of 8,000 samples a second, whose format is followed by some more chunks.
func wav(tag, channels, bits uint16, chunks string) string {
	frame := channels * ((bits + 7) / 8)
	format, _ := binary.Append(nil, binary.LittleEndian, []uint16{tag, channels, 8000, 0, 0, 0, frame, bits})
	return chunk("RIFF", "WAVE"+chunk("fmt ", string(format))+chunks)
}

// Each file is ffmpeg's "aevalsrc=0.25|-0.5:s=8000:d=0.005", as the program in its name writes it.
func TestEveryFormOfWAVGivesTheSameSamples(t *testing.T) {
	files, err := os.ReadDir("testdata/forms")
	simtest.Must(t, err)
	for _, file := range files {
		want := "40 of [[0.25 -0.50]] at 8000"
		switch file.Name() { // G.711 is coarse. These are the values that ffmpeg decodes.
		case "ffmpeg-alaw.wav":
			want = "40 of [[0.25 -0.49]] at 8000"
		case "ffmpeg-mulaw.wav":
			want = "40 of [[0.25 -0.51]] at 8000"
		}
		simtest.Equal(t, file.Name(), steady(t, stored(t, "forms/"+file.Name())), want)
	}
}

func TestWAVWithNoTrueSizePlaysToItsEnd(t *testing.T) {
	piped := stored(t, "piped.wav")
	simtest.Equal(t, "piped", steady(t, piped), "100 of [[0.24 0.24]] at 8000")
	zeros := strings.ReplaceAll(piped, "\xff\xff\xff\xff", "\x00\x00\x00\x00")
	simtest.Equal(t, "with sizes of 0", steady(t, zeros), "100 of [[0.24 0.24]] at 8000")
	simtest.Equal(t, "empty", steady(t, wav(1, 1, 16, chunk("data", "")+chunk("LIST", "INFO"))), "0 of [] at 8000")
}

func TestSoundThatIsCutShortPlaysWithAWarning(t *testing.T) {
	whole := stored(t, "forms/ffmpeg-s16le.wav")
	got := steady(t, whole[:len(whole)-5], "a.wav: it is cut short by 5 bytes")
	simtest.Equal(t, "WAV", got, "38 of [[0.25 -0.50]] at 8000")
}

func TestChainedOggWarnsOfWhatIsLeftOut(t *testing.T) {
	_, f, err := read(t, stored(t, "tone.ogg")+stored(t, "centre.ogg"))
	simtest.Must(t, err)
	f.Logged("only the first is played")
}

func TestChunksOfOddLengthMayLackTheirPadding(t *testing.T) {
	for _, padding := range []string{"", "\x00", " "} {
		file := wav(1, 1, 12, chunk("note", "odd")+padding+chunk("data", "\x00\x40"))
		simtest.Equal(t, "the sound", steady(t, file), "1 of [[0.50 0.50]] at 8000")
	}
}

func TestFloatsAreKeptInRange(t *testing.T) {
	samples, _ := binary.Append(nil, binary.LittleEndian, []float64{math.NaN(), math.Inf(-1)})
	got := steady(t, wav(3, 2, 64, chunk("data", string(samples))), "NaN")
	simtest.Equal(t, "the sound", got, "1 of [[0.00 -1.00]] at 8000")
}

func TestEveryChannelOfSurroundSoundIsHeard(t *testing.T) {
	simtest.Equal(t, "the centre", steady(t, stored(t, "centre.wav")), "100 of [[0.17 0.17]] at 8000")
	simtest.Equal(t, "by a mask", steady(t, stored(t, "side.wav")), "40 of [[0.00 0.18]] at 8000")
	loud := wav(1, 6, 16, chunk("data", strings.Repeat("\xff\x7f", 6)))
	simtest.Equal(t, "all at once", steady(t, loud), "1 of [[1.00 1.00]] at 8000")
	for channels := 3; channels <= 12; channels++ {
		for only := range channels {
			frame := make([]byte, 2*channels)
			frame[2*only+1] = 0x40
			s, _, err := read(t, wav(1, uint16(channels), 16, chunk("data", string(frame))))
			if err != nil || max(s.Samples[0][0], s.Samples[0][1]) < 0.25 {
				t.Errorf("channel %d of %d gives %v, %v", only, channels, s, err)
			}
		}
	}

	s, _, err := read(t, stored(t, "centre.ogg"))
	simtest.Must(t, err)
	const crest = 200 // of a sine of 250 Hz, at half of full scale
	simtest.Equal(t, "the centre in Ogg", fmt.Sprintf("%.2f", s.Samples[crest]), "[0.35 0.35]")
}

func TestSoundThatCannotBeReadNamesTheCause(t *testing.T) {
	for want, data := range map[string]string{
		"its samples are IMA ADPCM":  stored(t, "adpcm.wav"),
		"of format 0x3 with 16 bits": wav(3, 1, 16, chunk("data", "..")),
		"it has no channels":         wav(1, 0, 16, chunk("data", "..")),
		`it has no "data" chunk`:     wav(1, 1, 16, ""),
		"neither a WAV nor an Ogg":   "ID3",
		"such as Opus":               "OggS",
	} {
		_, _, err := read(t, data)
		simtest.Fails(t, err, want)
	}
}

func FuzzSound(f *testing.F) {
	for _, pattern := range []string{"testdata/*.*", "testdata/forms/*"} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			data, err := os.ReadFile(name)
			simtest.Must(f, err)
			f.Add(string(data))
			f.Add(string(data[:100]))
		}
	}
	f.Fuzz(func(t *testing.T, data string) {
		s, _, err := read(t, data)
		if err != nil {
			simtest.Fails(t, err, "a.wav")
			return
		}
		for i, sample := range s.Samples {
			if inRange := max(sample[0], -sample[0], sample[1], -sample[1]) <= 1; !inRange {
				t.Fatalf("sample %d is %v", i, sample)
			}
		}
	})
}
