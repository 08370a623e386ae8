package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var (
	randomRules = flag.Int("rules", 25, "how many random rules to try")
	randomSeed  = flag.Uint64("seed", 1, "the first seed for random rules")
	emulator    = flag.String("arm64", "", "a program that runs arm64 binaries, with which random rules are tried too")
	keepIn      = flag.String("keep", "", "a folder in which to leave the first batch of random rules that fails")
)

const rulesInBatch = 100

func TestRandomRulesGiveTheBitsOfTheirPlainFunctions(t *testing.T) {
	for done := 0; done < *randomRules && !t.Failed(); done += rulesInBatch {
		seed := *randomSeed + uint64(done/rulesInBatch)
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			tryRandomRules(t, seed, min(rulesInBatch, *randomRules-done))
		})
	}
}

func tryRandomRules(t *testing.T, seed uint64, count int) {
	m := newModule(t)
	defer func() {
		if t.Failed() && *keepIn != "" {
			m.must(os.CopyFS(*keepIn, os.DirFS(m.dir)))
		}
	}()
	m.must(os.CopyFS(m.dir, os.DirFS("testdata/random")))
	var rules, pairs strings.Builder
	for number := range count {
		rules.WriteString(randomRule(seed, number))
		fmt.Fprintf(&pairs, "{plain%d, rule%[1]dSlices},\n", number)
	}
	m.write("rules.go", `package main

import ("math"; "math/bits"; "`+skein+`/vec")

var _, _ = bits.UintSize, vec.Vec2{}

`+rules.String()+"var pairs = []pair{\n"+pairs.String()+"}\n")
	m.generate()

	_, complaints, _ := m.goCommand(nil, "vet", ".") // the random source has faults of its own
	if strings.Contains(complaints, ".skein") {
		t.Errorf("go vet: %s", complaints)
	}
	checksums, failures, err := m.goCommand([]string{"GOAMD64=v1"}, "run", ".")
	if err != nil || strings.Count(checksums, "\n") != count {
		t.Fatalf("%v\n%s", err, failures)
	}
	if *emulator == "" {
		return
	}
	emulated, failures, err := m.goCommand([]string{"GOARCH=arm64"}, "run", "-exec", *emulator, ".")
	if err != nil {
		t.Fatalf("on arm64: %v\n%s", err, failures)
	}
	for line := range strings.Lines(emulated) {
		if !strings.Contains(checksums, line) {
			t.Errorf("the twin has other results on arm64: %s", line)
		}
	}
}
