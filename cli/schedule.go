package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/skein/skein"
	"github.com/skein/skein/systems"
)

type scheduleCommand struct {
	startFlags
	DOT bool `help:"Print a graph for Graphviz."`
}

func (c *scheduleCommand) Run(s *session) error {
	stage, err := c.start(s, skein.Config{Log: s.newLog()}, nil, nil)
	if err != nil {
		return err
	}
	d, err := stage.Schedule().Describe()
	if err := errors.Join(err, stage.Stop()); err != nil {
		return err
	}
	if c.DOT {
		return s.print(scheduleDOT(d))
	}
	return s.print(scheduleText(d))
}

func scheduleText(d systems.Description) string {
	var text strings.Builder
	text.WriteString("Systems with the same number may run side by side.\n")
	level := map[string]int{}
	for i, sys := range d.Systems {
		if i == 0 || d.Systems[i-1].Phase != sys.Phase {
			fmt.Fprintf(&text, "\n%v phase\n", sys.Phase)
		}
		for _, wait := range sys.Waits {
			level[sys.Name] = max(level[sys.Name], level[wait.For]+1)
		}
		fmt.Fprintf(&text, "%3d  %s%s\n", level[sys.Name]+1, sys.Name, remarks(sys))
		for _, wait := range sys.Waits {
			fmt.Fprintf(&text, "       after %s: %s\n", wait.For, wait.Reason)
		}
	}
	names := func(list []string, none string) string { return cmp.Or(strings.Join(list, ", "), none) }
	for _, e := range d.Events {
		kind := "event"
		if e.Immediate {
			kind = "signal"
		}
		fmt.Fprintf(&text, "\n%s %s\n     published by %s\n", kind, e.Name, names(e.Publishers, "no system"))
		if e.Readers != nil {
			fmt.Fprintf(&text, "     read by %s\n", names(e.Readers, ""))
		}
		fmt.Fprintf(&text, "     heard by %s\n", names(e.Listeners, "no listener"))
	}
	return text.String()
}

func remarks(sys systems.SystemInfo) string {
	switch {
	case sys.Disabled:
		return " (disabled)"
	case sys.Conditional:
		return " (on a condition)"
	}
	return ""
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ", "&", "&amp;")

func scheduleDOT(d systems.Description) string {
	quote := func(s string) string { return `"` + dotEscapes.Replace(s) + `"` }
	var dot strings.Builder
	dot.WriteString("digraph schedule {\n  node [shape=box];\n")
	for _, sys := range d.Systems {
		fmt.Fprintf(&dot, "  subgraph cluster_%v { label=%[1]v; %s [label=%s]; }\n", sys.Phase, quote(sys.Name), quote(sys.Name+remarks(sys)))
		for _, wait := range sys.Waits {
			fmt.Fprintf(&dot, "  %s -> %s [label=%s];\n", quote(wait.For), quote(sys.Name), quote(" "+wait.Reason))
		}
	}
	for _, e := range d.Events {
		node := quote("event " + e.Name)
		fmt.Fprintf(&dot, "  %s [shape=ellipse];\n", node)
		for _, name := range e.Publishers {
			fmt.Fprintf(&dot, "  %s -> %s [style=dashed];\n", quote(name), node)
		}
		for _, name := range append(e.Readers, e.Listeners...) {
			fmt.Fprintf(&dot, "  %s -> %s [style=dashed];\n", node, quote(name))
		}
	}
	return dot.String() + "}\n"
}
