package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
)

const doubling = `package main

import "fmt"

const factor = 2

//skein:rule slices
func double(x *float32) { *x *= factor }

func main() {
	x := make([]float32, 20)
	x[3] = 1.5
	doubleSlices(x)
	fmt.Print(x[3])
}
`

func (m module) mustPrint(want string, args ...string) {
	m.Helper()
	stdout, stderr, _ := m.goCommand(nil, append(append([]string{"run"}, args...), ".")...)
	if !strings.Contains(stdout+stderr, want) {
		m.Errorf("the program printed %s%s, want %s", stdout, stderr, want)
	}
}

func (m module) outputs() []string {
	paths, err := filepath.Glob(filepath.Join(m.dir, "*.skein*"))
	m.must(err)
	return paths
}

func TestStaleOutputNeverRunsInSilence(t *testing.T) {
	m := newModule(t)
	m.write("main.go", doubling)
	_, err := m.skeinc("--check")
	simtest.Fails(t, err, "main.skein.go is stale; run go generate")
	m.generate()
	m.mustPrint("3")

	// Neither other code nor line ends matter.
	m.write("main.go", strings.ReplaceAll(strings.Replace(doubling, "1.5", "2.5", 1), "\n", "\r\n"))
	m.mustPrint("5")
	_, err = m.skeinc(".", "--check")
	m.must(err)

	m.write("main.go", strings.Replace(doubling, "factor = 2", "factor = 20", 1))
	m.mustPrint(`rule double is out of date, as "const factor = 2" in main.go has changed; run go generate`)
	_, err = m.skeinc("--check")
	simtest.Fails(t, err, "is stale")
	m.generate()
	m.mustPrint("30")
	m.mustPrint("30", "-tags=purego")
}

func TestOutputGoesWithItsRule(t *testing.T) {
	m := newModule(t)
	m.write("main.go", doubling)
	m.generate()
	simtest.Equal(t, "files", len(m.outputs()), 4)
	m.write("main.go", "package main\n")
	m.generate()
	simtest.Equal(t, "files", len(m.outputs()), 0)
}

func TestOutputCopiesBuildConstraints(t *testing.T) {
	m := newModule(t)
	m.write("doc.go", "package main\n")
	m.write("main.go", "//go:build !plan9 && (fast || faster)\n\n"+doubling)
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -tags=fast")
	m.generate()
	for _, path := range m.outputs() {
		if !strings.Contains(m.read(path), "//go:build !plan9 && (fast || faster)") {
			t.Errorf("%s lacks the constraint", path)
		}
	}
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -tags=")
	warning, err := m.skeinc()
	m.must(err)
	if len(m.outputs()) != 4 || !strings.Contains(warning, "build constraints leave its rules out") {
		t.Errorf("%d files are left, after %s", len(m.outputs()), warning)
	}
}

func TestGeneratedNamesYieldToTheUsers(t *testing.T) {
	m := newModule(t)
	m.write("main.go", `package main

import "`+skein+`/vec"

var abi, unsafe, compiled, math, soa, max int

//skein:rule
func first(query, schedule *float32, _ vec.Vec3, systems int8, vec float32) { *query = min(*schedule, vec) }

func main() { print("built") }
`)
	m.generate()
	m.mustPrint("built")
}

func TestExplainSaysWhatARuleCosts(t *testing.T) {
	m := newModule(t)
	m.write("main.go", `package main

import "math"

//skein:rule
func fold(x *float64, n int32) {
	*x += float64(100 / n)
	if *x > 1e9 {
		*x = math.Mod(*x, 7)
	}
}
`)
	text, err := m.skeinc("--explain")
	m.must(err)
	for _, want := range []string{
		`rule fold`, `avx2 +\d+ +\d+ +[\d.]+ +0\n`, `avx2:\n +\d+%  main.go:7\n`,
		`main.go:7: integer divide by zero`, `main.go:9: a call of math.Mod`,
	} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
	simtest.Equal(t, "files", len(m.outputs()), 0)
}

// Assembly cannot be preempted, so the loop must come back to Go and still give the right answer.
func TestALongLoopIsHandedToTheTwin(t *testing.T) {
	m := newModule(t)
	m.write("main.go", `package main

//skein:rule slices
func triangle(n *int) {
	for i := range *n {
		*n += i
	}
}

func main() {
	n := make([]int, 40)
	n[1], n[20] = 4, 3_000_000
	triangleSlices(n)
	println(n[1], n[20])
}
`)
	m.generate()
	m.mustPrint("10 4500001500000")
}

// The loop is skipped or left early, so lanes come to the last read with nothing from it.
func TestLanesThatNeverFoundAnElementDoNotReadOne(t *testing.T) {
	m := newModule(t)
	m.write("main.go", `package main

type group struct{ oldest, reach int32 }

//skein:rule slices
func lookUp(env *[]group, age int32, reach *int32) {
	if age > 10 {
		for i := range *env {
			if age <= (*env)[i].oldest {
				*reach = (*env)[i].reach
				return
			}
		}
	}
}

func main() {
	ages, reaches := make([]int32, 64), make([]int32, 64)
	for i := range ages {
		ages[i] = int32(i)
	}
	lookUpSlices(&[]group{{20, 1}, {40, 2}}, ages, reaches)
	println(reaches[5], reaches[15], reaches[35], reaches[55])
}
`)
	m.generate()
	m.mustPrint("0 1 2 0")
}

func TestALoopOnTheWayToARarePathIsLeftToTheTwin(t *testing.T) {
	m := newModule(t)
	m.write("main.go", `package main

import "math"

//skein:rule slices
func fold(x *float64) {
	if *x > 0 {
		for range 3 {
			*x++
		}
		*x = math.Mod(*x, 7)
	}
}

func main() {
	x := make([]float64, 64)
	x[20] = 6
	foldSlices(x)
	println(int(x[19]), int(x[20]))
}
`)
	m.generate()
	m.mustPrint("0 2")
}
