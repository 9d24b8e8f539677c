"""Models whose formats leave a meaning open."""

from harness import ProgramTest

# A white square that faces the origin from 30 m, and a lamp there.
LIT_WALL = """<?xml version="1.0"?><COLLADA version="1.4.1">
<library_lights><light id="l"><technique_common><point><color> 1 0.5 0.25 </color></point></technique_common></light>
</library_lights><library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert><diffuse>
<color>1 1 1 1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="white"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="a" count="12">-1 -1 -30 1 -1 -30 1 1 -30 -1 1 -30</float_array><technique_common>
<accessor source="#a" count="4" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices><triangles count="2" material="m">
<input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2 0 2 3</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="wall"><instance_geometry url="#g"/></node>
<node id="lamp"><instance_light url="#l"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


class Models(ProgramTest):
    def test_a_lamp_without_a_unit_shows_a_white_model_in_its_colour(self) -> None:
        (self.folder / "wall.dae").write_text(LIT_WALL)
        self.angara("render wall.dae -o out.exr --size 4x4 --spp 16 --look-from 0,0,0 --look-at 0,0,-1 --fov 1")
        self.assert_close(self.pixels("out.exr")[..., :3], [1, 0.5, 0.25], 0.01)
