package tree

import "unsafe"

// fieldsOf gives access to the fields of an N, which Go denies to a type parameter. It is sound
// because the constraint allows N only this underlying type.
func fieldsOf[N Neighbours](near *N) *neighbours { return (*neighbours)(unsafe.Pointer(near)) }
