package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// Each line of these files that ends in a comment "// want TEXT" must be refused with that text, and no other line.
func TestWhatCannotBeCompiledIsRefusedAtItsLine(t *testing.T) {
	for _, name := range []string{"refused", "misplaced"} {
		m := newModule(t)
		source, err := os.ReadFile("testdata/" + name + "/rules.go")
		m.must(err)
		m.write("rules.go", string(source))
		_, err = m.skeinc()
		if err == nil {
			t.Fatalf("%s was compiled", name)
		}
		wanted := 0
		for i, line := range strings.Split(string(source), "\n") {
			_, want, found := strings.Cut(line, "// want ")
			if !found {
				continue
			}
			wanted++
			above, want := strings.HasPrefix(want, "above: "), strings.TrimPrefix(want, "above: ")
			if !above {
				i++
			}
			if !regexp.MustCompile(fmt.Sprintf(`rules\.go:%d:.*%s`, i, want)).MatchString(err.Error()) {
				t.Errorf("line %d of %s should be refused with %q", i, name, want)
			}
		}
		if got := strings.Count(err.Error(), "\n") + 1; got != wanted || t.Failed() {
			t.Errorf("%d errors, want %d:\n%v", got, wanted, err)
		}
		if _, err := os.Stat(m.dir + "/rules.skein.go"); err == nil {
			t.Error("output was written all the same")
		}
	}
}

func TestRulesWhereAssemblyCannotBeAreRefused(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"more_test.go": {strings.Replace(doubling, "double", "twice", 2), "move the rule to another file"},
		"c.go":         {"package main\n\nimport \"C\"\n", "move the rules to a package of their own"},
		"broken.go":    {"package main\n\nfunc {", "broken.go:3:6"},
		"own.skein.go": {"package main\n", "was not written by it"},
	} {
		m := newModule(t)
		m.write("main.go", doubling)
		m.write(name, c.text)
		if _, err := m.skeinc(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %s", name, err, c.want)
		}
	}
}
