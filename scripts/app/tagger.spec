# What goes into the app. PyInstaller runs this, for build.py.
import sys
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parents[1]
ICON = str(ROOT / "build" / "tagger.png")

# Optional companions of our dependencies, which Tagger never reaches.
UNUSED_MODULES = """
    IPython PySide6.QtNetwork PySide6.QtTest _pytest fsspec huggingface_hub hypothesis matplotlib mypy onnx.reference
    pytest qtawesome qtpy readline setuptools skimage sklearn sympy tkinter yaml
""".split()
UNUSED_FILES = """
    */Qt/translations/* PySide6/translations/* */opengl32sw.dll */opencv_videoio_ffmpeg* cv2/data/*
    */libonnxruntime.* */onnxruntime.dll */egldeviceintegrations/* */generic/* */libqgtk3.so
    */libqeglfs.so */libqlinuxfb.so */libqvnc.so */libqvkkhrdisplay.so *Qt6EglFS* *Qt6EglFs*
""".split()
# Linux's other libraries are on every desktop, and an older copy would clash with its drivers and settings.
SYSTEM_LIBRARIES = """
    libbz2* libcrypto* libexpat* libffi* liblzma* libsqlite3* libssl* libuuid* libxkbcommon*
    libxcb-cursor* libxcb-icccm* libxcb-image* libxcb-keysyms* libxcb-render-util* libxcb-shape* libxcb-util* libxcb-xkb*
""".split()

analysis = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    pathex=[str(ROOT)],
    hiddenimports=[
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for path in (ROOT / "tagger").rglob("*.py")  # the views and the engine load by name, as do these:
    ]
    + collect_submodules("holidays.countries")
    + collect_submodules("tzdata"),
    datas=[
        (str(ROOT / "resources"), "tagger/resources"),
        *((str(path), str(path.parent.relative_to(ROOT))) for path in (ROOT / "tagger").rglob("*.sql")),
        *collect_data_files("qtawesome", True, includes=["__init__.py", "fonts/materialdesignicons6*"]),
        *collect_data_files("holidays"),
        *collect_data_files("tzdata"),
        *copy_metadata("holidays"),
        *copy_metadata("tagger"),
    ],
    excludes=UNUSED_MODULES,
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(SYSTEM_LIBRARIES)
files = [
    (name, source, kind)
    for name, source, kind in analysis.binaries + analysis.datas
    if not any(fnmatch(Path(source if kind == "SYMLINK" else name).as_posix(), each) for each in UNUSED_FILES)
]

# Windows and macOS want one program for the window, with no console, and another for the command line.
programs = {"tagger": True} if sys.platform == "linux" else {"tagger-cli": True, "Tagger": False}
modules, icon = PYZ(analysis.pure), None if sys.platform == "linux" else ICON
folder = COLLECT(
    *(
        EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
        for name, console in programs.items()
    ),
    files,
    name="Tagger",
)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Tagger.app",
        icon=ICON,
        version=version("tagger"),
        info_plist={"CFBundleExecutable": "Tagger", "LSBackgroundOnly": False, "LSMinimumSystemVersion": "14.0"},
    )
