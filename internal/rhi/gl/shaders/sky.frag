in vec2 uv;
out vec4 result;

void main() {
	vec2 at = uv * 2.0 - 1.0;
	vec4 right = skein_scene.right, up = skein_scene.up;
	float height = dot(normalize(right.xyz * at.x * right.w + up.xyz * at.y * up.w - skein_scene.back.xyz), skein_scene.vertical.xyz);
	float rest = (1.0 - abs(height)) * (1.0 - abs(height));
	result = vec4(mix((height < 0.0 ? skein_scene.nadir : skein_scene.zenith).rgb, skein_scene.horizon.rgb, rest * rest), 1.0);
}
