"""Names in a folder that are plainly no documents, and so are passed over without a warning."""

from topiccli.runtime.files import SCRATCH_SUFFIX

_NAMES = frozenset(
    {
        *("__macosx", ".ds_store", ".spotlight-v100", ".fseventsd", ".trash", ".trashes", "thumbs.db", "desktop.ini"),
        *(".git", ".hg", ".svn", ".venv", ".idea", ".vscode", ".obsidian", ".ipynb_checkpoints"),
    }
)
_PREFIXES = ("~$", ".~lock.", "._")  # Office's and LibreOffice's locks, and macOS's file attributes

_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".heic", ".bmp", ".tif", ".tiff", ".svg", ".ico")
_SOUND_AND_VIDEO = (".mp3", ".m4a", ".wav", ".mp4", ".mov", ".webm")
_PARTS_OF_SAVED_PAGES = (".css", ".js", ".js.download", ".js.ダウンロード", ".woff", ".woff2", ".ttf", ".otf")
_MODELS = (".npz",)


def is_clutter(name: str) -> bool:
    """What systems and programs, this one among them, keep for themselves."""
    is_scratch = name.startswith(".") and name.endswith(SCRATCH_SUFFIX)
    return is_scratch or name.startswith(_PREFIXES) or name.lower() in _NAMES


def holds_no_text(name: str) -> bool:
    return name.lower().endswith(_IMAGES + _SOUND_AND_VIDEO + _PARTS_OF_SAVED_PAGES + _MODELS)
