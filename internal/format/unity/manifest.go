package unity

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/skein/skein/internal/format/utf"
)

// Manifest maps names to paths from the folder of the manifest.
type Manifest struct{ Textures, Models map[string]string }

var (
	entry  = regexp.MustCompile(`^#\s*(\pL+)\s+([^:;]*[^:;\s])\s*:\s*([^;]*[^;\s])\s*(;|$)`)
	remark = regexp.MustCompile(`^//|^#\s*$|^#\s+[^:]*$`)
)

// ReadManifest reads lines such as "#model gate: Gate.obj;". Its errors begin with name.
func ReadManifest(name string, data []byte, warn func(message string)) (Manifest, error) {
	m, number := Manifest{map[string]string{}, map[string]string{}}, 0
	for line := range strings.Lines(string(utf.DecodeLegacy(data))) {
		number++
		for line = strings.Trim(line, " \t\n\x1a\u00a0"); line != "" && !remark.MatchString(line); {
			found := entry.FindStringSubmatch(line)
			if found == nil || strings.Contains(found[3], " #") || strings.ContainsFunc(found[3], func(c rune) bool { return c < ' ' }) {
				return m, fmt.Errorf(`%s:%d: %.60q is no entry; write "#texture NAME: FILE;" or "#model NAME: FILE;"`, name, number, line)
			}
			line = strings.TrimSpace(line[len(found[0]):])
			list, folder := m.Textures, "Textures"
			if kind := strings.ToLower(found[1]); kind == "model" {
				list, folder = m.Models, "Models"
			} else if kind != "texture" {
				warn(fmt.Sprintf("%s:%d: the entry for the %.20s %.40q is left out, as only textures and models are known", name, number, kind, found[2]))
				continue
			}
			file := path.Join(folder, strings.ReplaceAll(strings.Trim(found[3], `"`), `\`, "/"))
			if earlier, ok := list[found[2]]; ok && earlier != file {
				return m, fmt.Errorf("%s:%d: %.40q is %s here, and %s above; keep one", name, number, found[2], file, earlier)
			}
			list[found[2]] = file
		}
	}
	return m, nil
}
