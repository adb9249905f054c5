// Covers the viewport with a part of a small picture.

IN vec4 a_place;

// The texture coordinates at the viewport's first corner, and from there to its last.
uniform vec4 u_camera;

OUT vec2 v_uv;

void main() {
    gl_Position = vec4(a_place.xy * 2.0 - 1.0, 0.0, 1.0);
    v_uv = u_camera.xy + a_place.xy * u_camera.zw;
}
