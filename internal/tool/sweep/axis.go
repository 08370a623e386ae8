package sweep

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// MaxRuns is the most that a sweep may have.
const MaxRuns = 1_000_000

// Axis is one thing that is varied.
type Axis struct {
	Key    string
	Values []string
}

// ParseAxis parses KEY=V1,V2 or KEY=FROM:TO:STEP, which may be mixed. A value with commas goes in double quotes.
func ParseAxis(text string) (Axis, error) {
	key, list, _ := strings.Cut(text, "=")
	a := Axis{Key: strings.ToLower(strings.ReplaceAll(strings.TrimSpace(key), "_", "-"))}
	reader := csv.NewReader(strings.NewReader(list))
	reader.TrimLeadingSpace = true
	items, err := reader.Read()
	if err != nil || a.Key == "" {
		return a, errors.New("write KEY=V1,V2 or KEY=FROM:TO:STEP")
	}
	for _, item := range items {
		values, err := expand(strings.TrimSpace(item))
		if err != nil {
			return a, err
		}
		a.Values = append(a.Values, values...)
		if len(a.Values) > MaxRuns {
			return a, fmt.Errorf("it has over %d values", MaxRuns)
		}
	}
	return a, nil
}

// expand returns the values of a range, or else the item itself.
// It counts in decimals, so 0:1:0.1 has 0.3 and ends at 1.
func expand(item string) ([]string, error) {
	if item == "" {
		return nil, errors.New("a value is empty")
	}
	var bounds []*big.Rat
	for part := range strings.SplitSeq(item, ":") {
		x, exact := new(big.Rat).SetString(part)
		if _, err := strconv.ParseFloat(part, 64); err != nil || !exact {
			return []string{item}, nil // it is no range
		}
		bounds = append(bounds, x)
	}
	if len(bounds) == 1 {
		return []string{item}, nil
	}
	if len(bounds) != 3 {
		return nil, fmt.Errorf("%s is no range; write FROM:TO:STEP", item)
	}
	from, to, step := bounds[0], bounds[1], bounds[2]
	span := new(big.Rat).Sub(to, from)
	if step.Sign() == 0 || span.Sign() == -step.Sign() {
		return nil, fmt.Errorf("the range %s never gets to its end; write FROM:TO:STEP", item)
	}
	steps := span.Quo(span, step)
	if steps.Cmp(big.NewRat(MaxRuns, 1)) > 0 {
		return nil, fmt.Errorf("the range %s has over %d values", item, MaxRuns)
	}
	var values []string
	x := new(big.Rat).Set(from)
	for range new(big.Int).Quo(steps.Num(), steps.Denom()).Int64() + 1 {
		digits, _ := x.FloatPrec() // a sum of decimals is one
		values = append(values, x.FloatString(digits))
		x.Add(x, step)
	}
	return values, nil
}

// numbers returns the values as numbers, or nil if any is none.
func (a Axis) numbers() (numbers []float64) {
	for _, value := range a.Values {
		x, err := strconv.ParseFloat(value, 64)
		if err != nil || !isFinite(x) {
			return nil
		}
		numbers = append(numbers, x)
	}
	return numbers
}
