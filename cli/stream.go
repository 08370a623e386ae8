package cli

import (
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"strings"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/format/numcsv"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/schema/vector"
	"github.com/skein/skein/internal/tool/command"
)

type streamFlags struct {
	Series     string        `group:"State" placeholder:"F.csv" help:"Write a row of the scenario's metrics as the run goes."`
	Trajectory string        `group:"State" placeholder:"F.csv[.gz]" help:"Write step,id,x,y,z,vx,vy,vz as the run goes."`
	Every      command.Count `group:"State" placeholder:"K" default:"1" help:"Steps between the rows of those two, and the frames of --movie (default: 1)."`
}

// streams is a run's --series and --trajectory. Each has rows for the start, and for every
// step whose number is a multiple of --every.
type streams struct {
	stage *skein.Stage
	every uint64
	files []*stream
}

type stream struct {
	file   *safefile.File
	zipped *gzip.Writer // may be nil
	out    *numcsv.Writer
	sample func(out *numcsv.Writer)
}

func (s *streams) open(flags streamFlags, stage *skein.Stage) error {
	s.stage, s.every = stage, uint64(flags.Every)
	header := []string{"step", "time"}
	for _, m := range stage.Metrics() {
		header = append(header, m.Name)
	}
	if flags.Series != "" && len(header) == 2 {
		return command.Bad("--series: the scenario %q has no metrics; --frames writes its timings", stage.Scenario().Name())
	}
	if _, moves := vector.FindMotion(stage.World()); flags.Trajectory != "" && !moves {
		return command.Bad("--trajectory: nothing in the scenario %q has a position and a velocity", stage.Scenario().Name())
	}
	return cmp.Or(s.add(flags.Series, header, s.metrics), s.add(flags.Trajectory, strings.Split("step,id,x,y,z,vx,vy,vz", ","), s.motion))
}

func (s *streams) add(name string, header []string, sample func(out *numcsv.Writer)) error {
	if name == "" {
		return nil
	}
	file, err := safefile.Create(name)
	if err != nil {
		return err
	}
	added := &stream{file: file, sample: sample}
	var w io.Writer = file
	if strings.HasSuffix(strings.ToLower(name), ".gz") {
		added.zipped, _ = gzip.NewWriterLevel(file, gzip.BestSpeed) // the level is valid
		w = added.zipped
	}
	added.out, s.files = numcsv.NewWriter(w, header...), append(s.files, added)
	sample(added.out)
	return nil
}

func (s *streams) metrics(out *numcsv.Writer) {
	schedule := s.stage.Schedule()
	out.Int(int64(schedule.Steps()))
	out.Float64(float64(schedule.Steps()) / float64(schedule.Rate()))
	for _, m := range s.stage.Metrics() {
		out.Float64(m.Value)
	}
	out.EndRow()
}

func (s *streams) motion(out *numcsv.Writer) {
	m, _ := vector.FindMotion(s.stage.World())
	for _, e := range s.stage.Movers() {
		id, _ := s.stage.World().SpawnNumber(e)
		p, v := m.Position.Get(e), m.Velocity.Get(e)
		out.Int(int64(s.stage.Schedule().Steps()), int64(id))
		out.Float32(p.X, p.Y, p.Z, v.X, v.Y, v.Z)
		out.EndRow()
	}
}

func (s *streams) attach(loop *skein.Loop) {
	if len(s.files) == 0 {
		return
	}
	afterStep(loop, func() (err error) {
		for _, f := range s.files {
			if err == nil && s.stage.Schedule().Steps()%s.every == 0 {
				f.sample(f.out)
				if err = f.out.Flush(); err != nil { // a full disk should end the run now
					err = f.file.Commit(err)
				}
			}
		}
		return err
	})
}

func (s *streams) finish() (failures error) {
	for _, f := range s.files {
		err := f.out.Flush()
		if f.zipped != nil {
			err = cmp.Or(err, f.zipped.Close())
		}
		failures = errors.Join(failures, f.file.Commit(err))
	}
	return failures
}

func (s *streams) close() {
	for _, f := range s.files {
		f.file.Abort()
	}
}
