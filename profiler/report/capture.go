package report

// A capture file is one gzipped JSON object: "format" is "skein-capture", "version" is 1,
// "run" is a Run, and "capture" is a profiler.Capture.

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/skein/skein/internal/format/text"
	"github.com/skein/skein/profiler"
)

const (
	captureFormat  = "skein-capture"
	captureVersion = 1

	// Each is about twice what a profiler at all its limits writes.
	maxCaptureSize    = 256 << 20
	maxCaptureObjects = 500_000
)

type captureFile struct {
	Format  string            `json:"format"`
	Version int               `json:"version"`
	Run     Run               `json:"run"`
	Capture *profiler.Capture `json:"capture"`
}

// WriteCapture writes all that the report was made from, for [ReadCapture].
func (r *Report) WriteCapture(w io.Writer) error {
	zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // The level is valid.
	file := captureFile{Format: captureFormat, Version: captureVersion, Run: r.Run, Capture: r.capture}
	err := json.NewEncoder(zipped).Encode(file)
	return describe("the capture", errors.Join(err, zipped.Close()))
}

// ReadCapture reads a file from [Report.WriteCapture], gzipped or not, of up to 256 MiB unzipped.
func ReadCapture(r io.Reader) (*Report, error) {
	data, err := readJSON(r)
	if err != nil {
		return nil, err
	}
	if err := checkFormat(data); err != nil {
		return nil, err
	}
	var file captureFile
	err = json.Unmarshal(data, &file)
	if err == nil {
		err = validate(file.Capture)
	}
	if err != nil {
		return nil, fmt.Errorf("the capture is damaged: %w", err)
	}
	return New(file.Run, file.Capture), nil
}

var errNotCapture = errors.New("it is not a capture; make one with run --capture")

func cutShort(err error) error { return fmt.Errorf("the capture is cut short or damaged: %w", err) }

// readJSON returns a capture's text, unzipped. It refuses what is plainly something else before it reads it all.
func readJSON(r io.Reader) ([]byte, error) {
	file := bufio.NewReader(r)
	var unzipped io.Reader = file
	if magic, _ := file.Peek(2); string(magic) == "\x1f\x8b" { // A stream that fails here fails again below.
		var err error
		if unzipped, err = gzip.NewReader(file); err != nil {
			return nil, cutShort(err)
		}
	}
	decoded := bufio.NewReader(text.NewMarkedReader(unzipped))

	const padding = " \t\r\n\ufeff" // Past the start of a file, U+FEFF is an invisible space.
	head, err := decoded.Peek(16)
	if (err == nil || errors.Is(err, io.EOF)) && !bytes.HasPrefix(bytes.TrimLeft(head, padding), []byte("{")) {
		return nil, errNotCapture
	}
	data, err := io.ReadAll(io.LimitReader(decoded, maxCaptureSize+1))
	if err != nil {
		return nil, cutShort(err)
	}
	// A null in a list becomes a whole struct, so it takes as much memory as an object.
	objects := bytes.Count(data, []byte("{")) + bytes.Count(data, []byte("null"))
	if len(data) > maxCaptureSize || objects > maxCaptureObjects {
		return nil, errors.New("it is larger than any capture: the limits are 256 MiB and 500,000 objects")
	}
	return bytes.TrimLeft(data, padding), nil
}

// checkFormat reads only the format and the version, as the other keys of a newer file may have other types.
func checkFormat(data []byte) error {
	var head struct {
		Format  json.RawMessage `json:"format"`
		Version json.RawMessage `json:"version"`
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return cutShort(err)
	case string(head.Format) != `"`+captureFormat+`"`:
		return errNotCapture
	case string(head.Version) != fmt.Sprint(captureVersion):
		return fmt.Errorf("the capture has format version %.20s, and this program reads version %d; use a newer build",
			head.Version, captureVersion)
	}
	return nil
}

// validate checks all that the outputs index by or divide by.
func validate(c *profiler.Capture) error {
	switch {
	case c == nil || len(c.Lanes) == 0 || c.Budget <= 0:
		return errors.New("it has no lanes or no budget")
	case len(c.Zones) > 1024 || len(c.Worst) > 64 || c.Frames < len(c.Recent) || c.Steps < 0:
		return errors.New("its counts of zones, frames or steps are impossible")
	}
	for _, z := range c.Zones {
		if slices.ContainsFunc(z.After, func(i int) bool { return i < 0 || i >= len(c.Zones) }) {
			return fmt.Errorf("the zone %q waits for one that does not exist", z.Name)
		}
	}
	for _, f := range slices.Concat(c.Recent, c.Worst) {
		if len(f.Wall) != len(c.Zones) || len(f.Calls) != len(c.Zones) || len(f.Counters) != len(c.Counters) {
			return fmt.Errorf("frame %d does not have a figure for each zone and counter", f.Number)
		}
		if f.Work < 0 || f.Steps < 0 || slices.ContainsFunc(f.Wall, func(d time.Duration) bool { return d < 0 }) {
			return fmt.Errorf("frame %d has a negative time or count", f.Number)
		}
		for _, s := range f.Slices {
			placed := int(s.Zone) < len(c.Zones) && int(s.Lane) < len(c.Lanes)
			if !placed || s.Role > profiler.Wait || s.End < s.Start {
				return fmt.Errorf("frame %d has an impossible slice", f.Number)
			}
		}
	}
	return nil
}
