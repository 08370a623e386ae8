//go:build !audio

package speaker

import "errors"

// Open calls fail.
func Open(_ Source, _ int, fail func(error)) (stop func()) {
	fail(errors.New("this build has no speaker; add the build tag audio"))
	return func() {}
}
