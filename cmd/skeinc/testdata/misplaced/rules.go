package rules

//skein:rule
var x int // want above: belongs to no function

// skein:rule
func spaced(x *float32) {} // want above: is no directive

//skein:rule fast
func hurried(x *float32) {} // want above: is no directive

//skein:rule
func wrong(x *float32) {
	*x = missing // want undefined: missing
}

func unrelated() { addWrong(missing) }
