"""Tell PyInstaller how to put the bundle together. `bundle/build.py` runs it."""

import sys
from pathlib import Path

from bundle import contents, icons, macos, notices

work = Path(workpath)
analysis = Analysis(
    [str(contents.ROOT / "bundle" / "launch.py")],
    pathex=[str(contents.ROOT)],
    datas=contents.data_files(),
    hiddenimports=contents.HIDDEN_IMPORTS,
    excludes=contents.UNUSED_MODULES,
    module_collection_mode=dict.fromkeys(contents.modules_with_loops(), "py"),
    noarchive=True,  # Otherwise each of the two programs would hold a copy of every module.
)
binaries = contents.needed_binaries(analysis.binaries)
datas = contents.needed_data(analysis.datas, binaries)
modules = PYZ(analysis.pure)
icon = icons.write_icon(work)
# A program on Windows either has a console or has none, so there is one of each.
programs = [
    EXE(modules, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True)
    for name, console in (("SVM Studio", False), ("svmstudio", True))
]
folder = COLLECT(*programs, binaries, datas, name=contents.NAME)
if sys.platform == "darwin":
    BUNDLE(
        folder, name=f"{contents.NAME}.app", icon=icon, bundle_identifier="org.svmstudio.app",
        info_plist=macos.properties(contents.NAME),
    )
notices.write_notices(work / "Licences", [*binaries, *datas])
