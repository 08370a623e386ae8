in vec2 uv;
out vec4 result;

void main() {
	vec3 c = texture(skein_map0, uv).rgb;
	if (skein_params.x > 0.0) c += texture(skein_map1, uv).rgb * skein_params.x;
	c *= skein_params.z * (1.0 - 2.0 * skein_params.y * dot(uv - 0.5, uv - 0.5));
	if (skein_params.w == 1.0) c = c / (1.0 + c);
	if (skein_params.w == 2.0) c = c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14);
	result = vec4(skein_encode(c), 1.0);
}
