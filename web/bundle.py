"""Zips the page and what Emscripten has built. Usage: bundle.py BUILT_FOLDER EMSCRIPTEN_FOLDER OUTPUT"""

import lzma
import sys
import tomllib
import zipfile
from pathlib import Path

WEB = Path(__file__).resolve().parent
# The licences of what Emscripten links in, within its folder.
NOTICES = ["LICENSE", "system/lib/libc/musl/COPYRIGHT", "system/lib/libcxxabi/LICENSE.TXT"]
# A quarter smaller than gzip, and the page unpacks it, so it does not matter whether the host compresses.
XZ = [{"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "dict_size": 16 << 20, "pb": 0, "lc": 4}]


def main(built: Path, emscripten: Path, output: Path) -> None:
    notices = [WEB.parent / "NOTICES.txt", *(emscripten / name for name in NOTICES)]
    files = {
        "version": tomllib.loads((WEB.parent / "Cargo.toml").read_text())["package"]["version"].encode(),
        "NOTICES.txt": f"\n\n{'=' * 80}\n\n".encode().join(path.read_bytes() for path in notices),
        "engine/runtime.js": (built / "moonstage.js").read_bytes(),
        "engine/runtime.bin": lzma.compress((built / "moonstage.wasm").read_bytes(), check=lzma.CHECK_CRC32, filters=XZ),
        "engine/xz-decompress.js": (WEB / "node_modules/xz-decompress/dist/package/xz-decompress.min.js").read_bytes(),
        **{name: (WEB / name).read_bytes() for name in ["index.html", "offline.js", "icon.png"]},
        **{f"engine/{path.name}": path.read_bytes() for path in (WEB / "page").iterdir() if path.suffix != ".ts"},
    }
    output.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(output, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED, 9)


main(*map(Path, sys.argv[1:]))
