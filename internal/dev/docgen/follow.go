package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// fence matches a fenced block: its language, the name and value of its option, and its body.
var fence = regexp.MustCompile("(?ms)^```(\\w+)(?: (\\w+)=([^\n]*))?\n(.*?)^```\n")

// follow does in dir what a page says, and returns the page with fresh outputs.
func follow(page, dir string, run func(script, dir string) (output string, err error)) (fresh string, err error) {
	var previous, output string
	fresh = fence.ReplaceAllStringFunc(page, func(block string) string {
		if err != nil {
			return block
		}
		parts := fence.FindStringSubmatch(block)
		language, option, value, body := parts[1], parts[2], parts[3], parts[4]
		switch {
		case language == "sh":
			output, err = run(body, dir)
		case language == "text" && previous == "sh":
			opening, _, _ := strings.Cut(block, "\n")
			block = opening + "\n" + excerpt(output, option, value) + "```\n"
		case language == "go" && option == "file":
			err = os.WriteFile(filepath.Join(dir, value), []byte(body), 0o666)
		case language == "diff":
			err = patch(filepath.Join(dir, value), body)
		}
		if err != nil {
			err = fmt.Errorf("%w, in:\n%s", err, block)
		}
		previous = language
		return block
	})
	return fresh, err
}

// excerpt returns the lines of an output that the option of a text block asks for.
func excerpt(output, option, pattern string) string {
	wanted := regexp.MustCompile(pattern)
	var kept strings.Builder
	for line := range strings.Lines(output) {
		matches := wanted.MatchString(strings.TrimSuffix(line, "\n"))
		if option == "until" && matches {
			break
		}
		if option != "lines" || matches {
			kept.WriteString(line)
		}
	}
	return strings.TrimRight(kept.String(), "\n") + "\n"
}

// patch applies one hunk of a diff, with no line numbers, to the one place in a file where it fits.
func patch(path, hunk string) error {
	var before, after string
	for line := range strings.Lines(hunk) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if places := strings.Count(string(text), before); places != 1 {
		return fmt.Errorf("the diff fits in %d places", places)
	}
	return os.WriteFile(path, []byte(strings.Replace(string(text), before, after, 1)), 0o666)
}
