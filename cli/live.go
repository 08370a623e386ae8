package cli

import (
	"fmt"

	"github.com/skein/skein/internal/tool/command"
)

// serveLive applies --live, and returns the page's URL, or "" without the flag.
func (r *run) serveLive() (url string, err error) {
	if r.Live == nil {
		return "", nil
	}
	url, err = r.stage.ServeLive(*r.Live)
	if err != nil {
		return "", command.Bad("--live: %w", err)
	}
	return url, nil
}

// announceLive prints the URL, if there is one, with nothing else on its line: scripts read it.
func (r *run) announceLive(url string) {
	if url != "" {
		fmt.Fprintln(r.stderr, url)
	}
}
