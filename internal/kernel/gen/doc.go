// Package gen generates the kernels' assembly. It is a module of its own, so that
// importers of Skein do not depend on avo.
package gen

//go:generate go run ./columns -out ../columns/asm_amd64.s
//go:generate go run ./columns -neon -out ../columns/asm_arm64.s
//go:generate go run ./grid -out ../grid/asm_amd64.s
//go:generate go run ./grid -neon -out ../grid/asm_arm64.s
//go:generate go run ./poses -out ../poses/asm_amd64.s
//go:generate go run ./poses -neon -out ../poses/asm_arm64.s
//go:generate go run ./boids -out ../boids/asm_amd64.s
//go:generate go run ./boids -neon -out ../boids/asm_arm64.s
