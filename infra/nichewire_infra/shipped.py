"""The packs and the layers' requirements lie beside the packages in a wheel, at the top of a checkout."""

from pathlib import Path

_PACKAGES = Path(__file__).parent.parent
SHIPPED = _PACKAGES / "nichewire_data" if (_PACKAGES / "nichewire_data").is_dir() else _PACKAGES.parent
