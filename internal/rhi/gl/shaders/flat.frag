in vec2 uv;
in vec4 tint;
out vec4 result;

void main() {
	vec4 texel = texture(skein_map0, uv);
	result = vec4(skein_encode(texel.rgb), texel.a) * tint;
}
