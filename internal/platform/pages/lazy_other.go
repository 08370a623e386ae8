//go:build !unix

package pages

func reserve(int) []byte { return nil }

func release([]byte) {}
