// This program runs random rules on every kernel, and compares them with their plain functions. It prints a checksum
// of each rule's results, which must be the same on every processor.
package main

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"runtime"

	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/vec"
)

type pair struct {
	plain    func(env *Env, in Row, out *Row)
	compiled func(env *Env, in, out Rows)
}

// longest gives every length of tail, after none, one and two of the widest vectors.
const longest = 48

func main() {
	failed := false
	for number, p := range pairs {
		random, checksum := rand.New(rand.NewPCG(1, uint64(number))), crc32.NewIEEE()
		for n := range longest + 1 {
			env, in, out := randomEnv(random), randomRows(random, n), randomRows(random, n)
			want := runCompiled(p, kernel.Go, env, in, out)
			fmt.Fprint(checksum, want)
			if runtime.GOARCH == "amd64" { // elsewhere Go fuses the plain function's products
				failed = differs(number, "the plain function", runPlain(p, env, in, out), want, in) || failed
			}
			for _, set := range kernel.Available()[1:] {
				failed = differs(number, set.String(), runCompiled(p, set, env, in, out), want, in) || failed
			}
		}
		fmt.Printf("rule%d %08x\n", number, checksum.Sum32())
	}
	if failed {
		os.Exit(1)
	}
}

var reported = map[int]bool{}

// differs compares the rows as text, in which all NaNs are equal and the two zeros are not.
func differs(number int, who string, got, want []string, in []Row) bool {
	for i := range want {
		if got[i] != want[i] && !reported[number] {
			reported[number] = true
			fmt.Fprintf(os.Stderr, "rule%d, row %d of %d, from %+v:\n%s gives\n%s\nthe twin gives\n%s\n",
				number, i, len(want), in[i], who, got[i], want[i])
			return true
		}
	}
	return false
}

const fault = "fault"

func runPlain(p pair, env *Env, in, out []Row) (results []string) {
	for _, row := range out {
		results = append(results, fmt.Sprintf("%+v", row))
	}
	i := 0
	defer func() {
		if recover() != nil {
			results[i] += fault
		}
	}()
	for ; i < len(in); i++ {
		row := out[i]
		p.plain(env, in[i], &row)
		results[i] = fmt.Sprintf("%+v", row)
	}
	return results
}

var faultPattern = regexp.MustCompile(`^rule rule\d+, for element (\d+): \w+\.go:\d+: `)

func runCompiled(p pair, set kernel.Set, env *Env, in, out []Row) (results []string) {
	if err := kernel.Use(set); err != nil {
		panic(err)
	}
	columns := transpose(out)
	defer func() {
		cause := recover()
		for i := range out {
			var row Row
			for field, value := range reflect.ValueOf(&row).Elem().Fields() {
				value.Set(reflect.ValueOf(columns).FieldByName(field.Name).Index(i))
			}
			results = append(results, fmt.Sprintf("%+v", row))
		}
		if cause == nil {
			return
		}
		var at int
		if match := faultPattern.FindStringSubmatch(fmt.Sprint(cause)); match == nil {
			panic(cause)
		} else if _, err := fmt.Sscan(match[1], &at); err == nil {
			results[at] += fault
		}
	}()
	p.compiled(env, transpose(in), columns)
	return nil
}

func transpose(rows []Row) (columns Rows) {
	for field, column := range reflect.ValueOf(&columns).Elem().Fields() {
		for _, row := range rows {
			column.Set(reflect.Append(column, reflect.ValueOf(row).FieldByName(field.Name)))
		}
	}
	return columns
}

// saturate is what the conversion of a float to an integer means in a rule.
func saturate[To int8 | uint8 | int16 | uint16 | int32 | uint32 | int | uint64, From float32 | float64](x From) To {
	width := uint(8 * reflect.TypeFor[To]().Size())
	least, greatest := To(0), ^To(0)
	if greatest < 0 {
		least = 1 << (width - 1)
		greatest = ^least
	}
	switch {
	case x != x:
		return 0
	case big.NewFloat(float64(x)).Cmp(new(big.Float).SetUint64(uint64(greatest))) >= 0:
		return greatest
	case big.NewFloat(float64(x)).Cmp(new(big.Float).SetInt64(int64(least))) <= 0:
		return least
	}
	return To(x)
}

func randomBits(r *rand.Rand) uint64 {
	switch r.IntN(5) {
	case 0:
		return uint64(r.IntN(9) - 4)
	case 1:
		return 1<<r.IntN(64) + uint64(r.IntN(3)-1)
	case 2:
		return r.Uint64() >> r.IntN(64)
	case 3: // often halfway between two floats, or nearly
		return bits.RotateLeft64(1<<24|1, r.IntN(40)) + uint64(r.IntN(3)-1)
	}
	return r.Uint64()
}

var specials = []float64{
	0,
	math.Copysign(0, -1),
	math.NaN(),
	math.Inf(1),
	math.Inf(-1),
	1e-40,
	-1e-45,
	5e-324,
	math.MaxFloat32,
	0.5,
	-1.5,
	2.5,
}

func randomFloat(r *rand.Rand) float64 {
	switch r.IntN(8) {
	case 0:
		return specials[r.IntN(len(specials))]
	case 1:
		return float64(int64(randomBits(r)))
	case 2:
		return math.Ldexp(float64(r.IntN(3)-1), r.IntN(66))
	}
	return float64(r.Int64N(1<<50)-1<<49) / (1 << 46)
}

func randomRows(r *rand.Rand, n int) (rows []Row) {
	for range n {
		rows = append(rows, Row{
			Bool: r.IntN(2) == 0, Int8: int8(randomBits(r)), Uint8: uint8(randomBits(r)), Int16: int16(randomBits(r)),
			Uint16: uint16(randomBits(r)), Int32: int32(randomBits(r)), Uint32: uint32(randomBits(r)),
			Int: int(randomBits(r)), Uint64: randomBits(r), Float32: float32(randomFloat(r)), Float64: randomFloat(r),
		})
	}
	return rows
}

func randomEnv(r *rand.Rand) *Env {
	rows := randomRows(r, 100)
	first, columns := rows[0], transpose(rows)
	env := &Env{
		Scale:  first.Float32,
		Bias:   first.Float64,
		Count:  first.Int32,
		Seed:   first.Uint64,
		Small:  first.Int8,
		On:     first.Bool,
		Bytes:  columns.Uint8[r.IntN(4):],
		Shorts: [100]int16(columns.Int16),
		Floats: columns.Float32,
		Longs:  columns.Int,
	}
	for i, row := range rows[:len(env.Kinds)] {
		env.Kinds[i] = Kind{Fierce: row.Bool, Mass: row.Float64, Home: vec.Vec3{X: row.Float32, Y: 2}}
	}
	env.Extra = &env.Kinds[2]
	return env
}
