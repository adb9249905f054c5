// The texture has the nearest filter. See enlarge.vert for the input.

uniform sampler2D u_textures[1];

IN vec2 v_uv;

void main() {
    COLOR = SAMPLE(u_textures[0], v_uv, 0.0);
}
