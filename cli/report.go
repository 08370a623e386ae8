package cli

import (
	"github.com/skein/skein/profiler/report"
)

// reportFlags choose the forms that a report takes.
type reportFlags struct {
	JSON bool `group:"Profile" help:"Print the report as one line of JSON."`
}

// outputs returns the files to make of the report that r will point to.
func (f *reportFlags) outputs(r **report.Report) outputs {
	return nil
}

func (f *reportFlags) show(s *session, r *report.Report) error {
	if f.JSON {
		return r.WriteJSON(s.stdout)
	}
	return r.WriteText(s.stdout)
}
