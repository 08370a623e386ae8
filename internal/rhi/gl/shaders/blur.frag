in vec2 uv;
out vec4 result;

vec3 tap(float x, float y) { return texture(skein_map0, uv + vec2(x, y) * skein_params.xy).rgb; }

void main() {
	vec3 c = (tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0)) / 4.0;
	float peak = max(max(c.r, c.g), max(c.b, 1e-6));
	result = vec4(c * skein_params.w * max(peak - skein_params.z, 0.0) / peak, 1.0);
}
