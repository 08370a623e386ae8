layout(location = 0) in vec4 corner; // its place in pixels, and then in the texture
layout(location = 1) in vec4 color;

out vec2 uv;
out vec4 tint;

void main() {
	uv = corner.zw;
	tint = color;
	gl_Position = vec4((corner.xy * skein_params.xy - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
