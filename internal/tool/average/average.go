// Package average estimates means and their standard errors.
package average

import (
	"math"
	"strconv"
)

// Of returns the mean of independent samples and its standard error, which is NaN unless there are two.
func Of(samples []float64) (mean, standardError float64) {
	n := float64(len(samples))
	for _, x := range samples {
		mean += x
	}
	mean /= n
	var squares float64
	for _, x := range samples {
		squares += float64((x - mean) * (x - mean))
	}
	return mean, math.Sqrt(squares / (n - 1) / n)
}

// mostBlocks is twice the fewest that a long series has. Fewer would make the error itself uncertain, and more would
// be shorter and so more correlated.
const mostBlocks = 32

// Series averages samples that follow each other in time, in bounded memory. Those are correlated, so its error comes
// from the means of long blocks of them, which are far less so. It can be stored as JSON, and continued exactly.
type Series struct {
	Samples int     `json:"samples"`
	Level   int     `json:"level"`  // a block has 2 to this power of samples
	Blocks  []Exact `json:"blocks"` // the sum of each that is full
	Rest    Exact   `json:"rest"`   // that of the samples after those
}

// Add takes the next sample.
func (s *Series) Add(x float64) {
	s.Samples++
	s.Rest += Exact(x)
	if s.Samples < (len(s.Blocks)+1)<<s.Level {
		return
	}
	s.Blocks = append(s.Blocks, s.Rest)
	s.Rest = 0
	if len(s.Blocks) == mostBlocks {
		for i := range mostBlocks / 2 {
			s.Blocks[i] = s.Blocks[2*i] + s.Blocks[2*i+1]
		}
		s.Blocks = s.Blocks[:mostBlocks/2]
		s.Level++
	}
}

// Result returns the mean and its standard error. Either is NaN if there are too few samples.
func (s *Series) Result() (mean, standardError float64) {
	total := float64(s.Rest)
	var means []float64
	for _, sum := range s.Blocks {
		total += float64(sum)
		means = append(means, math.Ldexp(float64(sum), -s.Level))
	}
	_, standardError = Of(means)
	return total / float64(s.Samples), standardError
}

// Exact is a float64 that JSON stores as text, so that it may be NaN or infinite.
type Exact float64

// MarshalText gives the fewest digits that restore the number.
func (x Exact) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(x), 'g', -1, 64), nil
}

// UnmarshalText parses a number.
func (x *Exact) UnmarshalText(text []byte) error {
	parsed, err := strconv.ParseFloat(string(text), 64)
	*x = Exact(parsed)
	return err
}
