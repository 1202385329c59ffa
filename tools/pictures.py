"""Render the README's animated picture, and docs/examples.md with a still of every example.

    python tools/pictures.py [readme] [EXAMPLE ...]

Needs `personae` installed, and ffmpeg for the README's. With names, only those pictures are made again.
"""

import os
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import bpy

import personae
from personae.addon.blender import batch, story
from personae.addon.blender.examples import EXAMPLES

DOCS = Path(__file__).resolve().parents[1] / "docs"
STILL, ANIMATED = (480, 270), (768, 360)
RATE, QUALITY, MOST_BYTES = 15, 56, 2_000_000
CAPTIONS = "Fontsize=14,Alignment=1,MarginL=8,MarginV=3,Outline=0,Shadow=0"
# For each example, the second that its still shows, and the page about it.
STILLS = {
    "walk": (7.4, "first-steps"), "plaza": (5.6, "feelings"), "cake": (27, "feelings"), "door": (5.2, "props"),
    "eat_and_walk": (8.5, "props"), "jogger": (6.5, "props"), "handshake": (4.8, "partners"),
    "friends": (10.5, "plans"), "party": (7.65, "plans"), "theft": (12.2, "plans"), "guide": (59.7, "live"),
    "muscles": (7.4, "muscles"), "sheepdog": (18, "learning"), "tag": (4.7, "learning"), "station": (3.5, "transit"),
    "city": (33, "maps"),
}
INTRODUCTION = """# Examples

Choose one under **Add Example** in the Personae tab, press **Bake**, and play it. Each is built in a new scene, so your
own stay as they are. The viewport goes to its camera, and Solid view takes on its sky and shadows.
`personae demo NAME --out F.blend --video F.mp4` does all that without a window.

The cameras follow the cast by constraints, and cut at timeline markers, so you can change the story and bake again.
They render with Workbench, and are lit for EEVEE and Cycles too. `python tools/pictures.py` makes this page.

| Example | Shows |
| --- | --- |
"""


def baked(name: str) -> bpy.types.Scene:
    scene = batch.example(name)
    bpy.ops.personae.bake()
    if scene.personae.notes:
        raise SystemExit(f"{name}: {scene.personae.notes}")
    return scene


def render(scene: bpy.types.Scene, seconds: float, size: tuple[int, int], path: Path) -> None:
    scene.frame_set(scene.frame_start + round(seconds * scene.render.fps))
    settings = scene.render
    settings.resolution_x, settings.resolution_y, settings.filepath = *size, str(path)
    settings.image_settings.file_format = "PNG" if path.suffix == ".png" else "JPEG"
    settings.image_settings.quality = 80
    bpy.ops.render.render(write_still=True)


def still(name: str, scene: bpy.types.Scene) -> None:
    render(scene, STILLS[name][0], STILL, DOCS / "images" / "examples" / f"{name}.jpg")


def captions(scene: bpy.types.Scene, names: list[str]) -> str:
    """Subtitles, with what the story log last said of each of these."""
    def clock(frame: int) -> str:
        return f"00:00:{(frame - scene.frame_start) / scene.render.fps:06.3f}".replace(".", ",")

    def doing(rig: bpy.types.Object, frame: int) -> str:
        said = {line.frame: line.entry.text for line in reversed(story.lines([rig])) if line.frame <= frame}
        return f"<b>{rig.name}</b>, {rig.personae.personality.preset}: {said[max(said)]}"

    rigs = [scene.objects[name] for name in names]
    frames = sorted({scene.frame_end, *(line.frame for line in story.lines(rigs))})
    return "".join(f"{nth}\n{clock(start)} --> {clock(end)}\n{'  |  '.join(doing(rig, start) for rig in rigs)}\n\n"
                   for nth, (start, end) in enumerate(pairwise(frames), start=1))


def animate(scene: bpy.types.Scene, folder: Path) -> None:
    scene.display.render_aa, scene.render.dither_intensity = "FXAA", 0  # noise would defeat the compression
    scene.camera.data.shift_y = -20 / ANIMATED[0]  # this picture is lower than the example's, and needs the feet
    for number in range(RATE * scene.frame_end // scene.render.fps):
        render(scene, number / RATE, ANIMATED, folder / f"{number:03}.png")
    (folder / "story.srt").write_text(captions(scene, ["Joy", "Gus"]), encoding="utf-8")


def pack(folder: Path, path: Path) -> None:
    """As WebP, since a GIF of a crowd is over twice the size."""
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-framerate", str(RATE), "-i", "%03d.png",
                    "-vf", f"pad=iw:ih+28:color=0x1d2733,subtitles=story.srt:force_style='{CAPTIONS}'",
                    "-c:v", "libwebp_anim", "-quality", str(QUALITY), "-loop", "0", str(path)], check=True, cwd=folder)
    if path.stat().st_size > MOST_BYTES:
        raise SystemExit(f"{path} has {path.stat().st_size:,} bytes. Make it shorter or smaller")


def write_page() -> None:
    rows = [f"| ![{name}](images/examples/{name}.jpg) | `{name}`: {EXAMPLES[name]}. [More]({STILLS[name][1]}.md) |\n"
            for name in sorted(EXAMPLES, key=list(STILLS).index)]
    (DOCS / "examples.md").write_text(INTRODUCTION + "".join(rows), encoding="utf-8")


def main() -> None:
    names = sys.argv[1:] or ["readme", *EXAMPLES]
    if unknown := set(names) - {"readme", *EXAMPLES}:
        raise SystemExit(f"There is no example {min(unknown)}. Choose among: readme, {', '.join(EXAMPLES)}")
    personae.register()
    for name in names:
        if name == "readme":
            with tempfile.TemporaryDirectory() as folder:
                animate(baked("plaza"), Path(folder))
                pack(Path(folder), DOCS / "images" / "plaza.webp")
        else:
            still(name, baked(name))
    write_page()


if __name__ == "__main__":
    main()
    os._exit(0)  # some bpy modules crash or hang on their way out
