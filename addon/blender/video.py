"""Renders a .blend file to a small MP4. The command line runs it as a program: `IN.blend OUT.mp4 ENGINE`."""

import os
import sys

import bpy

from . import compat

WIDTH = 640


def render(blend: str, video: str, engine: str) -> None:
    bpy.ops.wm.open_mainfile(filepath=os.path.abspath(blend), use_scripts=False)
    scene = bpy.context.scene
    settings = scene.render
    settings.engine, settings.filepath, settings.use_file_extension = engine, os.path.abspath(video), False
    height = 4 * round(WIDTH * settings.resolution_y / settings.resolution_x / 4)  # H.264 needs it even, halved too
    settings.resolution_x, settings.resolution_y, settings.resolution_percentage = WIDTH, height, 100
    compat.write_video(settings.image_settings)
    settings.ffmpeg.format, settings.ffmpeg.codec, settings.ffmpeg.constant_rate_factor = "MPEG4", "H264", "HIGH"
    scene.display.render_aa = "FXAA"  # one pass: without a graphics card, each takes a third of a second
    if engine == "CYCLES":
        scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 4, 0, False
        settings.use_persistent_data, settings.resolution_percentage = True, 50
    bpy.app.handlers.render_post.append(lambda *_: print("personae: frame", flush=True))
    bpy.ops.render.render(animation=True)


if __name__ == "__main__":
    render(*sys.argv[1:])
    os._exit(0)  # the video is closed, and some bpy modules crash or hang on their way out
