layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uvs;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 tint;
#ifdef POINTS
layout(location = 5) in vec4 place; // w is the scale
layout(location = 6) in vec3 heading;
#else
layout(location = 5) in mat4x3 matrix;
#endif

centroid out vec3 skein_position, skein_normal; // the position is from the eye
centroid out vec4 skein_paint;
out vec4 skein_uvs;
flat out vec3 skein_tint;

#ifdef POINTS
mat4x3 model() {
	mat3 axes = mat3(1.0);
	if (dot(heading, heading) >= 1e-24) {
		vec3 vertical = skein_scene.vertical.xyz, z = -normalize(heading), x = cross(vertical, z);
		if (dot(x, x) < 1e-8) x = cross(vec3(vertical.yz, -vertical.x), z);
		x = normalize(x);
		axes = mat3(skein_turn.x * x - skein_turn.y * z, cross(z, x), skein_turn.y * x + skein_turn.x * z);
	}
	axes *= place.w;
	return mat4x3(axes[0], axes[1], axes[2], place.xyz);
}
#else
mat4x3 model() { return matrix; }
#endif

void main() {
	mat4x3 m = model();
	if (skein_billboard) {
		m = mat4x3(skein_scene.right.xyz * length(m[0]), skein_scene.up.xyz * length(m[1]), skein_scene.back.xyz * length(m[2]), m[3]);
	}
	// The two large numbers must cancel before a vertex is added, so the compiler may not reorder these sums.
	precise vec3 fromEye = m * vec4(skein_origin, 1.0) - skein_scene.eye.xyz;
	m[3] = fromEye;
#ifdef SKINNED
	m = m * mat4(skin());
#endif
	mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
	skein_normal = skein_unit(cofactors * normal) * (dot(cofactors[0], m[0]) < 0.0 ? -1.0 : 1.0);
	skein_position = m * vec4(position, 1.0);
	skein_tint = mix(tint.rgb / 12.92, pow((tint.rgb + 0.055) / 1.055, vec3(2.4)), greaterThan(tint.rgb, vec3(0.04045)));
	skein_paint = skein_color * color * vec4(skein_tint, tint.a);
	skein_uvs = uvs * skein_tiling.xyxy;
	gl_Position = skein_scene.clip * vec4(skein_position, 1.0);
}
