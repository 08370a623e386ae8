package sweep_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/tool/sweep"
)

func TestAxisHasExactDecimals(t *testing.T) {
	for text, want := range map[string]string{
		"a=0:0.5:0.1":          "0|0.1|0.2|0.3|0.4|0.5",
		"a=1:-1:-0.75":         "1|0.25|-0.5",
		"a=1e3:3e3:1e3, 7":     "1000|2000|3000|7",
		`a="10,10,0",20,x:y:z`: "10,10,0|20|x:y:z",
	} {
		axis, err := sweep.ParseAxis(text)
		simtest.Must(t, err)
		simtest.Equal(t, text, strings.Join(axis.Values, "|"), want)
	}
}

func TestAnyValuesGiveRunsFoldersOfTheirOwn(t *testing.T) {
	long := strings.Repeat("x", 300)
	values := []string{"../up", "a", "A", "%41", "a,seed=1", `c:\`, long + "1", long + "2"}
	plan := sweep.Plan{Axes: []sweep.Axis{{Key: "k", Values: values}}, FirstSeed: 1, Seeds: 2}
	names := map[string]bool{}
	for run := range plan.Len() {
		name := plan.Name(run)
		if filepath.Base(name) != name || strings.ContainsAny(name, `\:`) || len(name) > 200 {
			t.Errorf("%q is no safe name", name)
		}
		names[strings.ToLower(name)] = true
	}
	simtest.Equal(t, "names", len(names), 2*len(values))
}

func TestPackKeepsTheCoresBusy(t *testing.T) {
	alike := func(n int, job sweep.Job) (jobs []sweep.Job) {
		for range n {
			jobs = append(jobs, job)
		}
		return jobs
	}
	for name, c := range map[string]struct {
		jobs []sweep.Job
		want []int // the workers of each, on 4 cores
	}{
		"one run":           {alike(1, sweep.Job{Size: 10}), []int{4}},
		"fewer than cores":  {alike(3, sweep.Job{Size: 10}), []int{2, 1, 1}},
		"a last short wave": {alike(6, sweep.Job{Size: 10}), []int{1, 1, 1, 1, 2, 2}},
		"little memory":     {alike(6, sweep.Job{Size: 10, Memory: 0.4}), []int{2, 2, 2, 2, 2, 2}},
		"workers given":     {alike(3, sweep.Job{Size: 10, Workers: 1}), []int{1, 1, 1}},
		"one large run":     {append(alike(5, sweep.Job{Size: 10}), sweep.Job{Size: 1e6}), []int{3, 1, 1, 1, 1, 1}},
	} {
		sweep.Pack(c.jobs, 4)
		var workers []int
		for _, job := range c.jobs {
			workers = append(workers, job.Workers)
		}
		simtest.Equal(t, name, workers, c.want)
	}
}
