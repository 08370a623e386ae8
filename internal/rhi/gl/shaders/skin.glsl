// The twin of this file is package baked, with skin.go in the software back end. Change them together.

#ifdef SKINNED
layout(location = 9) in uvec4 joints;
layout(location = 10) in vec4 weights;
layout(location = 11) in vec3 frames; // a baked.Frames

// The matrices of a baked.Table, 1,024 to a row. Each takes three texels, which hold its columns end to end.
uniform sampler2D skein_bones;

mat4x3 bone(int index) {
	ivec2 at = ivec2((index & 1023) * 3, index >> 10);
	vec4 a = texelFetch(skein_bones, at, 0);
	vec4 b = texelFetch(skein_bones, at + ivec2(1, 0), 0);
	vec4 c = texelFetch(skein_bones, at + ivec2(2, 0), 0);
	return mat4x3(a.xyz, vec3(a.w, b.xy), vec3(b.zw, c.x), c.yzw);
}

mat4x3 boneAt(float place, int joint) {
	int frame = int(place);
	float share = place - float(frame);
	mat4x3 m = bone(frame * skein_joints + joint);
	if (share > 0.0) m += (bone((frame + 1) * skein_joints + joint) - m) * share;
	return m;
}

mat4x3 skin() {
	mat4x3 sum = mat4x3(0.0);
	for (int i = 0; i < 4; i++) {
		if (weights[i] > 0.0) {
			mat4x3 m = boneAt(frames.x, int(joints[i]));
			if (frames.z > 0.0) m += (boneAt(frames.y, int(joints[i])) - m) * frames.z;
			sum += m * weights[i];
		}
	}
	return sum;
}
#endif

