// The fields of a Corner.
IN vec4 a_place;
IN vec4 a_area;
IN vec4 a_color;
IN vec2 a_page;

void main() {
    place(a_place.xy + u_camera.xy, a_place.zw, a_area, a_color, a_page.x, a_page.y);
}
