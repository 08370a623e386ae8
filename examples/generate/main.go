// Generate makes the models and sounds of the example games. Run it from the folder examples:
//
//	go run ./generate
package main

import (
	"log"
	"os"
	"path/filepath"
)

func files() map[string][]byte {
	return map[string][]byte{
		"lanes/assets/fighter.glb": glb(fighter()), "lanes/assets/tank.glb": glb(tank()), "lanes/assets/cannon.glb": glb(cannon()),
		"lanes/assets/grave.glb": glb(grave()), "lanes/assets/cross.glb": glb(cross()), "lanes/assets/tree.glb": glb(tree()), "lanes/assets/portal.glb": glb(portal()),
		"lanes/assets/buy.wav": wave(0.25, chime(523, 784)), "lanes/assets/hit.wav": wave(0.12, blast(0.5, 40)),
		"lanes/assets/boom.wav": wave(0.7, blast(0.05, 7)), "lanes/assets/end.wav": wave(1.2, chime(392, 494, 587, 784)),

		"dogfight/assets/plane.glb": glb(plane(0xe8b52c, 0x1f4f8f)), "dogfight/assets/enemy.glb": glb(plane(0xb8232a, 0x2a2a2e)), "dogfight/assets/island.glb": glb(island()),
		"dogfight/assets/cloud.glb": glb(cloud()), "dogfight/assets/engine.wav": wave(0.5, drone(72)),
		"dogfight/assets/shot.wav": wave(0.1, blast(0.6, 45)), "dogfight/assets/crash.wav": wave(1.2, blast(0.04, 4)),
	}
}

func main() {
	for name, data := range files() {
		if err := os.WriteFile(filepath.FromSlash(name), data, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
