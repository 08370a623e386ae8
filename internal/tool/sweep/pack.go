package sweep

import (
	"cmp"
	"slices"
)

// Job is a run that is to start on this machine.
type Job struct {
	Run     int     // its number in the plan
	Size    float64 // its entities, as a measure of its work
	Memory  float64 // the share of the machine's that it needs
	Workers int     // 0 if Pack is to choose
	Cores   int     // how many it keeps from the other runs
}

// Pack orders jobs, and gives them workers so that the cores stay busy. Many runs with a worker each are the most
// efficient, but a run gets more if it is a large part of all the work, if memory allows only a few at once, or if it
// is among the last.
func Pack(jobs []Job, cores int) {
	slices.SortStableFunc(jobs, func(a, b Job) int { return cmp.Compare(b.Size, a.Size) })
	total := 0.0
	for _, job := range jobs {
		total += job.Size
	}
	lastWave, used := 0, 0 // where the jobs that run together last begin, and their cores
	for i := range jobs {
		job := &jobs[i]
		job.Cores = job.Workers
		if job.Workers == 0 {
			job.Cores = int(float64(cores) * job.Size / max(total, 1))
		}
		if job.Memory > 0 {
			atOnce := max(1, int(min(1/job.Memory, float64(cores))))
			job.Cores = max(job.Cores, (cores+atOnce-1)/atOnce)
		}
		job.Cores = min(max(job.Cores, 1), cores)
		if used+job.Cores > cores {
			lastWave, used = i, 0
		}
		used += job.Cores
	}
	last := jobs[lastWave:]
	for spare := 0; spare < cores-used && len(last) > 0; spare++ {
		last[spare%len(last)].Cores++
	}
	for i := range jobs {
		jobs[i].Workers = cmp.Or(jobs[i].Workers, jobs[i].Cores)
	}
}
