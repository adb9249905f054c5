// Covers the viewport.

layout(location = 0) in vec2 a_corner;

// The picture's size, 1 if its first row is the bottom, and 1 if it must stay opaque.
uniform vec4 u_camera;

out vec2 v_uv;

void main() {
    gl_Position = vec4(a_corner * 2.0 - 1.0, 0.0, 1.0);
    v_uv = vec2(a_corner.x, mix(a_corner.y, 1.0 - a_corner.y, u_camera.z));
}
