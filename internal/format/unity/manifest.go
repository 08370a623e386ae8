package unity

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/skein/skein/internal/format/text"
)

// Manifest maps names to paths from the folder of the manifest.
type Manifest struct{ Textures, Models map[string]string }

var (
	// entry matches "#kind name: file;", whose semicolon may be left out at the end of a line.
	entry  = regexp.MustCompile(`^#\s*(\pL+)\s+([^:;]*[^:;\s])\s*:\s*([^;]*[^;\s])\s*(;|$)`)
	remark = regexp.MustCompile(`^//|^#\s*$|^#\s+[^:]*$`)
)

// ReadManifest reads lines such as "#model gate: Gate.obj;". Its errors begin with name.
func ReadManifest(name string, data []byte, warn func(message string)) (Manifest, error) {
	m := Manifest{Textures: map[string]string{}, Models: map[string]string{}}
	for i, line := range strings.Split(string(text.DecodeLegacy(data)), "\n") {
		warnHere := func(message string) { warn(fmt.Sprintf("%s:%d: %s", name, i+1, message)) }
		if err := m.readLine(line, warnHere); err != nil {
			return m, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}
	return m, nil
}

// readLine reads any number of entries, which a remark may follow.
func (m Manifest) readLine(line string, warn func(message string)) error {
	line = strings.Trim(line, " \t\x1a\u00a0")
	for line != "" && !remark.MatchString(line) {
		found := entry.FindStringSubmatch(line)
		if found == nil || !isFileName(found[3]) {
			return fmt.Errorf(`%.60q is no entry; write "#texture NAME: FILE;" or "#model NAME: FILE;"`, line)
		}
		line = strings.TrimSpace(line[len(found[0]):])

		kind, name, file := strings.ToLower(found[1]), found[2], found[3]
		var err error
		switch kind {
		case "texture":
			err = addEntry(m.Textures, name, "Textures", file)
		case "model":
			err = addEntry(m.Models, name, "Models", file)
		default:
			warn(fmt.Sprintf("the entry for the %.20s %.40q is left out, as only textures and models are known",
				kind, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isFileName is false for text that has run on into the next entry for want of a semicolon, or is not printable.
func isFileName(s string) bool {
	return !strings.Contains(s, " #") && !strings.ContainsFunc(s, func(c rune) bool { return c < ' ' })
}

func addEntry(entries map[string]string, name, folder, file string) error {
	file = path.Join(folder, strings.ReplaceAll(strings.Trim(file, `"`), `\`, "/"))
	if earlier, ok := entries[name]; ok && earlier != file {
		return fmt.Errorf("%.40q is %s here, and %s above; keep one", name, file, earlier)
	}
	entries[name] = file
	return nil
}
