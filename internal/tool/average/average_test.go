package average_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/average"
)

// In this autoregressive series, samples are so correlated that the naive error would be 6.2 times too small.
func TestErrorByBlocksIsTheSpreadOfTheMean(t *testing.T) {
	const memory, samples, trials = 0.95, 20_000, 100
	r := rand.New(rand.NewPCG(1, 2))
	var stated float64
	for range trials {
		var series average.Series
		x := 0.0
		for range samples {
			x = memory*x + r.NormFloat64()
			series.Add(x)
		}
		_, standardError := series.Result()
		stated += standardError / trials
	}
	if exact := 1 / (1 - memory) / math.Sqrt(samples); math.Abs(stated/exact-1) > 0.05 {
		t.Errorf("the standard error is %v; want %v", stated, exact)
	}
}

func TestSeriesContinuesExactlyFromJSON(t *testing.T) {
	var whole, resumed average.Series
	for i := range 1000 {
		whole.Add(1 / float64(i+1))
		resumed.Add(1 / float64(i+1))
		text, err := json.Marshal(resumed)
		simtest.Must(t, err)
		resumed = average.Series{}
		simtest.Must(t, json.Unmarshal(text, &resumed))
	}
	simtest.Equal(t, "the series", resumed, whole)
}
