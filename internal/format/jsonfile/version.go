package jsonfile

import (
	"math"
	"strconv"
)

// Version reads a format's version, which must be from 1 to newest.
func (r *Reader) Version(newest int) {
	number := r.Number()
	version, _ := strconv.ParseFloat(string(number), 64) // One that is out of range is infinite, and so fails below.
	switch {
	case version > float64(newest):
		r.Fail("the file has format version %s, and this program reads up to %d; use a newer build", number, newest)
	case version < 1 || version != math.Trunc(version):
		r.Fail("there is no format version %s; the first is 1", number)
	}
}
