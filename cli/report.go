package cli

import (
	"io"

	"github.com/skein/skein/profiler/report"
)

// reportFlags choose the forms that a report takes.
type reportFlags struct {
	JSON   bool   `group:"Profile" help:"Print the report as one line of JSON."`
	Report string `group:"Profile" placeholder:"F.html" help:"Write a page of charts and timelines that works offline."`
	Trace  string `group:"Profile" placeholder:"F.json" help:"Write a trace for Perfetto or Chrome."`
	Frames string `group:"Profile" placeholder:"F.csv" help:"Write a row for each of the last 4096 frames."`
}

// outputs returns the files to make of a report that need not exist yet.
func (f *reportFlags) outputs(result func() *report.Report) outputs {
	return outputs{
		{"--report", f.Report, func(w io.Writer) error { return result().WriteHTML(w) }},
		{"--trace", f.Trace, func(w io.Writer) error { return result().WriteTrace(w) }},
		{"--frames", f.Frames, func(w io.Writer) error { return result().WriteCSV(w) }},
	}
}

func (f *reportFlags) show(s *session, r *report.Report) error {
	if f.JSON {
		return r.WriteJSON(s.stdout)
	}
	return r.WriteText(s.stdout)
}
