#pragma skein surface 1

// Glowing bands that climb. The first parameter is how many there are.
void surface(Fragment f, inout Surface s) {
	float band = smoothstep(0.8, 0.95, sin(f.uv.y * f.params.x * 6.2832 + f.time * 3.0));
	s.emission += band * vec3(0.2, 1.2, 1.6);
}
