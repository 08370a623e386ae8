package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/skein/skein/internal/format/table"
	"github.com/skein/skein/internal/format/tablefile"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/schema/tabular"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/jobs"
)

// The flags of the files that grow as a run goes.
const (
	seriesFlag     = "--series"
	trajectoryFlag = "--trajectory"
	recordFlag     = "--record"
)

// A stream is a table that has rows for the start, and for every step whose number is a multiple of --every.
type stream struct {
	flag, name string
	columns    []table.Column
	format     table.Format
	addRows    func(out *table.Writer) error

	file      *safefile.File // nil unless it is open
	out       *table.Writer
	continues bool // it has the rows of an earlier run
}

func (r *run) planStreams() error {
	if r.Series != "" {
		if err := r.planSeries(); err != nil {
			return command.Bad("%s: %w", seriesFlag, err)
		}
	}
	if r.Trajectory == "" {
		return nil
	}
	choice := tabular.Choice{Names: r.Columns, Timed: true}
	if earlier := r.earlier.Streams[trajectoryFlag]; earlier.Name == r.Trajectory {
		choice.Earlier = earlier.Columns
	}
	export, err := tabular.NewExport(r.stage.Schedule(), choice)
	if errors.Is(err, tabular.ErrNoPosition) {
		return command.Bad("%s: nothing in the scenario %q has a position and a velocity; "+
			"name its components with --columns, or give --columns all", trajectoryFlag, r.Target)
	}
	if err != nil {
		return command.Bad("--columns: %w", err)
	}
	if r.Columns == nil && export.Rows() == 0 && r.stage.World().Len() > 0 {
		r.stage.Log().Warn(trajectoryFlag + ": no entity has both a position and a velocity so far; " +
			"--columns chooses other components")
	}
	err = r.plan(trajectoryFlag, r.Trajectory, export.Columns(), func(out *table.Writer) (err error) {
		r.stage.Pool().Do(func(w *jobs.Worker) { err = export.WriteFrame(w, out) })
		return err
	})
	if err != nil {
		return command.Bad("%s: %w", trajectoryFlag, err)
	}
	return nil
}

func (r *run) planSeries() error {
	if len(r.metrics.current()) == 0 {
		return fmt.Errorf("the scenario %q has no metrics; --frames writes its timings", r.Target)
	}
	if tablefile.KindOf(r.Series) == tablefile.XYZ {
		return errors.New("XYZ holds particles and no metrics; name a .csv, .csv.gz or .parquet file")
	}
	columns := []table.Column{{Name: "step", Type: table.Int, Size: 8}, {Name: "time", Type: table.Float64}}
	for _, m := range r.metrics.current() {
		columns = append(columns, table.Column{Name: m.Name, Type: table.Float64})
	}
	return r.plan(seriesFlag, r.Series, columns, func(out *table.Writer) error {
		batch, row := out.Grow(1)
		batch.Values[0].Bits[row] = r.stage.Schedule().Steps()
		batch.Values[1].Bits[row] = math.Float64bits(r.stage.Schedule().Time())
		for i, m := range r.metrics.current()[:len(columns)-2] {
			batch.Values[2+i].Bits[row] = math.Float64bits(m.Value)
		}
		return out.EndFrame()
	})
}

func (r *run) plan(flag, name string, columns []table.Column, addRows func(out *table.Writer) error) error {
	format, err := tablefile.KindOf(name).Format(columns)
	r.streams = append(r.streams, &stream{flag: flag, name: name, columns: columns, format: format, addRows: addRows})
	return err
}

func (s *stream) columnNames() (names []string) {
	for _, c := range s.columns {
		names = append(names, c.Name)
	}
	return names
}

// openStreams finds out which files continue before it opens any, since that cuts them back.
func (r *run) openStreams() error {
	marks := make([]streamMark, len(r.streams))
	for i, s := range r.streams {
		var err error
		if marks[i], err = r.markToContinue(s.flag, s.name, s.columnNames()); err != nil {
			return err
		}
	}
	var recorded streamMark
	if r.earlier.Checkpoint && r.Record != "" {
		var err error
		if recorded, err = r.markToContinue(recordFlag, r.Record, nil); err != nil {
			return err
		}
	}
	r.warnOfStreamsLeftOut()

	for i, s := range r.streams {
		file, err := safefile.Continue(s.name, marks[i].Mark)
		if err != nil {
			return command.Bad("%s: %w", s.flag, err)
		}
		s.file = file
		s.continues = marks[i].Size > 0
		from := table.Position{Size: marks[i].Size, Footer: marks[i].Footer}
		s.out = table.NewWriter(file, s.columns, s.format, r.workers, from)
	}
	return r.tape.record(r.Record, recorded.Mark, r.stage)
}

// markToContinue returns where the resumed run had got to in a file, or zero if that is to start afresh.
func (r *run) markToContinue(flag, name string, columns []string) (streamMark, error) {
	mark, recorded := r.earlier.Streams[flag]
	if !recorded {
		return streamMark{}, nil
	}
	err := mark.Check(name)
	if err == nil && (!slices.Equal(columns, mark.Columns) || tablefile.KindOf(name) != tablefile.KindOf(mark.Name)) {
		err = fmt.Errorf("it has the columns %s", table.List(mark.Columns))
	}
	switch {
	case err == nil:
		return mark, nil
	case name != mark.Name:
	case r.earlier.Checkpoint && !errors.Is(err, os.ErrNotExist):
		return mark, command.Bad("%s: %s cannot continue from %s, as %w; name another file to start a new one",
			flag, name, r.Resume, err)
	default:
		step := r.stage.Schedule().Steps()
		r.stage.Log().Warn(fmt.Sprintf("%s: %s starts afresh at step %d, as %v", flag, name, step, err))
	}
	return streamMark{}, nil
}

func (r *run) warnOfStreamsLeftOut() {
	for _, o := range r.allOutputs() {
		if mark, recorded := r.earlier.Streams[o.flag]; recorded && o.name == "" && r.earlier.Checkpoint {
			r.stage.Log().Warn(fmt.Sprintf("the run of %s was writing %s; give %s again to continue that",
				r.Resume, mark.Name, o.flag))
		}
	}
}

// sample adds the present step. A stream that fails says so once, and then does nothing.
func (s *stream) sample() error {
	if s.file == nil {
		return nil
	}
	if err := s.addRows(s.out); err != nil {
		return s.giveUp(err)
	}
	return nil
}

func (s *stream) mark() (streamMark, error) {
	if s.file == nil {
		return streamMark{}, nil
	}
	position, err := s.out.Flush()
	if err != nil {
		return streamMark{}, s.giveUp(err)
	}
	mark, err := s.file.Mark()
	return streamMark{Mark: mark, Name: s.name, Columns: s.columnNames(), Footer: position.Footer}, err
}

func (s *stream) giveUp(failure error) error {
	_, err := s.end(failure)
	return err
}

// end completes the table, and hands over its file unless that has failed or was never open.
func (s *stream) end(failure error) (*safefile.File, error) {
	file := s.file
	if file == nil {
		return nil, nil //nolint:nilnil // it has ended before
	}
	s.file = nil
	if err := cmp.Or(failure, s.out.Close()); err != nil {
		return nil, file.Leave(err)
	}
	return file, nil
}

func (s *stream) finish() error {
	file, err := s.end(nil)
	if file == nil {
		return err
	}
	return file.Commit(nil)
}

func (s *stream) salvage(log *session) error {
	file, err := s.end(nil)
	if file == nil {
		return err
	}
	return log.salvage(s.name, file)
}

// close keeps a file that is still open under its partial name, if that has any work in it.
func (s *stream) close(began bool) {
	if file, _ := s.end(nil); file != nil {
		release(file, began || s.continues)
	}
}

func release(file *safefile.File, keep bool) {
	if keep {
		_ = file.Leave(nil)
	} else {
		file.Abort()
	}
}
