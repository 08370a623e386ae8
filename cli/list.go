package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/skein/skein"
)

type listCommand struct {
	JSON bool `help:"Print one line of JSON."`
}

func (c *listCommand) Run(s *session) error {
	type entry struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Entities    int             `json:"entities"`
		Settings    []skein.Setting `json:"settings"`
	}
	entries := []entry{}
	for _, scenario := range s.Scenarios {
		entries = append(entries, entry{scenario.Name(), scenario.Description(), scenario.Entities(), scenario.Settings()})
	}
	if c.JSON {
		return json.NewEncoder(s.stdout).Encode(map[string][]entry{"scenarios": entries})
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, e := range entries {
		if i > 0 {
			fmt.Fprintln(table)
		}
		fmt.Fprintf(table, "%s: %s\n", e.Name, e.Description)
		fmt.Fprintf(table, "  --entities\t%d\thow many\n", e.Entities)
		for _, setting := range e.Settings {
			fmt.Fprintf(table, "  %s\t%s\t%s\n", setting.Key, cmp.Or(setting.Default, "-"), setting.Help)
		}
	}
	_ = table.Flush() // a Builder cannot fail
	return s.print(text.String())
}
