"""Does a modeller's work for blender.test.ts: blender -b -P blender.py -- FOLDER

Every FOLDER/in/*.glb is imported, and exported to FOLDER/out with the default settings. The sample's tank is also
edited in several ways, and a model is built from nothing. With --render, that one and a walk are drawn as well.
"""
import math
import sys
from pathlib import Path

import numpy

numpy.bool = bool  # The glTF add-on of Debian 12's Blender still uses this name.

import bmesh
import bpy
from mathutils import Matrix, Vector

arguments = sys.argv[sys.argv.index('--') + 1:]
folder = Path(arguments[0])
objects = bpy.data.objects


def clear():
    for kind in ('objects', 'meshes', 'materials', 'images', 'actions', 'cameras'):
        bpy.data.batch_remove(list(getattr(bpy.data, kind)))


def load(name):
    clear()
    bpy.ops.import_scene.gltf(filepath=str(folder / 'in' / f'{name}.glb'), loglevel=40)


def save(name, **settings):
    bpy.ops.export_scene.gltf(filepath=str(folder / 'out' / name), **settings)


def play(animation, frame):
    for each in objects:
        for track in each.animation_data.nla_tracks if each.animation_data else []:
            if track.name == animation:
                each.animation_data.action = track.strips[0].action
    bpy.context.scene.frame_set(frame)


def edit_mesh(name, change):
    mesh = bmesh.new()
    mesh.from_mesh(objects[name].data)
    change(mesh)
    mesh.to_mesh(objects[name].data)


def textured_faces(mesh, name):
    slots = objects[name].data.materials
    return [face for face in mesh.faces if 'Image Texture' in slots[face.material_index].node_tree.nodes]


def material(name, color=(1, 1, 1, 1), image=None):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    made.diffuse_color = color
    shader = made.node_tree.nodes['Principled BSDF']
    shader.inputs['Base Color'].default_value = color
    if image:
        texture = made.node_tree.nodes.new('ShaderNodeTexImage')
        texture.image = image
        made.node_tree.links.new(texture.outputs['Color'], shader.inputs['Base Color'])
    return made


def move_vertex():
    def change(mesh):
        top = max((vertex for face in textured_faces(mesh, 'turret') for vertex in face.verts), key=lambda v: v.co.z)
        for vertex in [vertex for vertex in mesh.verts if vertex.co == top.co]:
            vertex.co.z += 0.5
    edit_mesh('turret', change)


def delete_triangle():
    edit_mesh('turret', lambda mesh: mesh.faces.remove(textured_faces(mesh, 'turret')[0]))


def add_cube():
    slots = objects['turret'].data.materials
    slots.append(material('red', (1, 0, 0, 1)))

    def change(mesh):
        made = bmesh.ops.create_cube(mesh, size=0.25, matrix=Matrix.Translation((0, 0, 1)))
        for face in {face for vertex in made['verts'] for face in vertex.link_faces}:
            face.material_index = len(slots) - 1
    edit_mesh('turret', change)


def copy_faces():
    def change(mesh):
        copy = bmesh.ops.duplicate(mesh, geom=mesh.faces[:])['geom']
        bmesh.ops.translate(mesh, vec=(0, 0, 1), verts=[each for each in copy if isinstance(each, bmesh.types.BMVert)])
    edit_mesh('turret', change)


def subdivide():
    edit_mesh('turret', lambda mesh: bmesh.ops.subdivide_edges(mesh, edges=mesh.edges[:], cuts=1, use_grid_fill=True))


def tidy():
    def change(mesh):
        bmesh.ops.remove_doubles(mesh, verts=mesh.verts[:], dist=0.0001)
        bmesh.ops.join_triangles(mesh, faces=mesh.faces[:], cmp_uvs=True, cmp_materials=True,
                                 angle_face_threshold=0.7, angle_shape_threshold=0.7)
    for each in objects:
        if each.type == 'MESH':
            edit_mesh(each.name, change)


def drop_tags():
    for mesh in bpy.data.meshes:
        while len(mesh.uv_layers) > 1:
            mesh.uv_layers.remove(mesh.uv_layers[1])


def rename():
    objects['turret'].name = 'cupola'


def reparent():
    barrel = objects['turret'].children[0]
    place = barrel.matrix_world.copy()
    barrel.parent = objects['turret'].parent
    barrel.matrix_world = place


def move_piece():
    objects['turret'].location.z += 0.25


def turn_piece():
    objects['turret'].rotation_quaternion = Matrix.Rotation(math.pi, 3, 'Z').to_quaternion()
    objects['turret'].keyframe_insert('rotation_quaternion')


def apply_hidden_scale():
    objects['flare'].data.transform(Matrix.Scale(0, 4))


def build():
    """A hull with an unwrapped image, a six-sided turret with a cone on it, two mirrored fins and a muzzle."""
    def add(name, primitive, paint, parent=None, **shape):
        primitive(**shape)
        made = bpy.context.object
        made.name = name
        if paint:
            made.data.materials.append(paint)
        if parent:
            made.parent = parent
            made.matrix_parent_inverse = parent.matrix_world.inverted()
        bpy.context.view_layer.update()
        return made

    clear()
    image = bpy.data.images.new('grid', 256, 256)
    image.generated_type = 'COLOR_GRID'
    grid = material('grid', image=image)
    shapes = bpy.ops.mesh
    hull = add('hull', shapes.primitive_cube_add, grid, size=1, location=(0, 0, 0.5))
    hull.scale = (2.5, 3.5, 1)
    bpy.context.view_layer.update()
    turret = add('turret', shapes.primitive_cylinder_add, material('blue', (0.05, 0.15, 0.8, 1)), hull,
                 vertices=6, radius=0.9, depth=0.5, location=(0, 0.3, 1.25))
    add('dome', shapes.primitive_cone_add, grid, turret, vertices=5, radius1=0.6, depth=0.8, location=(0, 0.3, 1.9))
    add('gun', shapes.primitive_cylinder_add, material('yellow', (0.9, 0.7, 0.05, 1)), turret,
        vertices=8, radius=0.15, depth=1.6, location=(0.3, -1.1, 1.25), rotation=(math.pi / 2, 0, 0))
    add('flare', bpy.ops.object.empty_add, None, turret, location=(0.3, -2, 1.25))
    fin = add('left', shapes.primitive_cone_add, grid, hull, vertices=3, radius1=0.6, depth=1, location=(1.7, 0.8, 0.5))
    mirrored = fin.copy()
    mirrored.name = 'right'
    bpy.context.collection.objects.link(mirrored)
    mirrored.location.x *= -1
    mirrored.scale.x = -1
    bpy.context.view_layer.update()


def draw(name, elevation=63.435, turn=0, width=5.5, height=0.9):
    scene = bpy.context.scene
    if not scene.camera:
        scene.camera = objects.new('camera', bpy.data.cameras.new('camera'))
        scene.collection.objects.link(scene.camera)
    camera = scene.camera
    camera.data.type = 'ORTHO'
    camera.data.ortho_scale = width
    camera.rotation_euler = (math.radians(90 - elevation), 0, math.radians(turn))
    camera.location = camera.rotation_euler.to_matrix() @ Vector((0, 0, 20)) + Vector((0, 0, height))
    scene.world.use_nodes = True
    scene.world.node_tree.nodes['Background'].inputs['Color'].default_value = (1, 1, 1, 1)
    scene.view_settings.view_transform = 'Standard'
    scene.render.engine = 'CYCLES'
    scene.cycles.samples = 64
    scene.cycles.use_denoising = False
    scene.render.film_transparent = True
    scene.render.resolution_x = scene.render.resolution_y = 352
    scene.render.filepath = str(folder / 'out' / name)
    bpy.ops.render.render(write_still=True)


for path in sorted((folder / 'in').glob('*.glb')):
    load(path.stem)
    save(path.name)

if (folder / 'in' / 'tank.glb').exists():
    load('walker')
    save('walker-first.glb')
    save('walker-again.glb')
    play('move', 7)
    save('walker-playing.glb')
    load('tank')
    save('tank-jpeg.glb', export_image_format='JPEG', export_animations=False)
    save('tank-separate.gltf', export_format='GLTF_SEPARATE', export_extras=True, export_animations=False)
    for edit in (move_vertex, delete_triangle, add_cube, copy_faces, subdivide, tidy, drop_tags,
                 rename, reparent, move_piece, turn_piece, apply_hidden_scale):
        load('tank')
        bpy.context.scene.frame_set(1)
        edit()
        save(f'tank-{edit.__name__}.glb')
    build()
    save('built.glb')
    save('built-jpeg.glb', export_image_format='JPEG')

if '--render' in arguments:
    build()
    save('built.glb')
    draw('built.png', turn=-30)
    load('walker')
    for frame in range(0, 20, 5):
        play('move', frame)
        draw(f'walk-{frame:02}.png', elevation=20, turn=-60, width=6.5, height=2.4)
