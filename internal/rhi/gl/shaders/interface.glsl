// Version 1 of what a user's surface function sees. It can never change.

struct Fragment {
	vec3 position, normal, view;
	vec2 uv;
	float time;
	vec4 params;
};

struct Surface {
	vec4 color;
	vec3 normal, specular, emission;
	float shininess;
};
