"""The light and dark colours, and putting one set of them on the whole application."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from tdt_app.resources import FONT_FAMILIES, RESOURCES

FONT_FILES = sorted((RESOURCES / "fonts").glob("*.otf"))


@dataclass(frozen=True)
class Theme:
    """Colours as "#rrggbb", which Qt and matplotlib both take."""

    name: str
    surface: str  # lists, the reader, cards and charts
    panel: str  # behind them
    rail: str
    border: str
    hover: str
    selection: str
    text: str
    muted: str
    accent: str
    on_accent: str
    good: str
    warning: str
    bad: str
    series: tuple[str, ...]  # after the palettes of Okabe and Ito and of Paul Tol, made for colour-blind readers

    def colour(self, index: int) -> str:
        return self.series[index % len(self.series)]

    def tint(self, colour: str, strength: float = 0.16) -> str:
        """A wash of the colour over the surface, on which ordinary text stays readable."""
        over, under = QColor(colour), QColor(self.surface)
        channels = ((over.red(), under.red()), (over.green(), under.green()), (over.blue(), under.blue()))
        return "#" + "".join(f"{round(a * strength + b * (1 - strength)):02x}" for a, b in channels)


LIGHT = Theme(
    name="light",
    surface="#ffffff",
    panel="#f5f6f8",
    rail="#e9ecf1",
    border="#dce0e7",
    hover="#eceff4",
    selection="#dde8fc",
    text="#1a2130",
    muted="#5d677a",
    accent="#2360d8",
    on_accent="#ffffff",
    good="#0a7a5a",
    warning="#9a5f00",
    bad="#c23a1c",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#5544aa", "#999933", "#882255"),
)
DARK = Theme(
    name="dark",
    surface="#1c2028",
    panel="#161920",
    rail="#101318",
    border="#303643",
    hover="#262b36",
    selection="#243a60",
    text="#e5e8ee",
    muted="#99a3b5",
    accent="#6ea3ff",
    on_accent="#0c1424",
    good="#45c9a0",
    warning="#eeb548",
    bad="#ff8a6b",
    series=("#3d9be0", "#f0b030", "#2cc296", "#e093bf", "#f07f35", "#99d6f5", "#9d8cf0", "#c4c455", "#d9608c"),
)
_applied: Theme | None = None


def current() -> Theme:
    return _applied or LIGHT


def font(pixels: int = 13, *, bold: bool = False) -> QFont:
    made = QFont(_installed_families())
    made.setPixelSize(pixels)
    made.setFeature(QFont.Tag("calt"), 0)  # or Inter would show "x5" as "×5" and "->" as an arrow
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made


def apply(name: str) -> None:
    """Set the application's theme: "light", "dark" or "system"."""
    global _applied
    if name == "system":
        name = "dark" if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    theme = DARK if name == "dark" else LIGHT
    if theme is _applied:
        return
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if _applied is None:
        application.setStyle("Fusion")
        application.setFont(font())
    _applied = theme
    application.setPalette(_palette(theme))
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    washes = {f"{role}_wash": theme.tint(getattr(theme, role), 0.12) for role in ("accent", "warning", "bad")}
    application.setStyleSheet(sheet.substitute(asdict(theme), icons=(RESOURCES / "icons").as_posix(), **washes))


@cache
def _installed_families() -> list[str]:
    for path in FONT_FILES:
        QFontDatabase.addApplicationFont(str(path))
    return [family for family in FONT_FAMILIES if QFontDatabase.hasFamily(family)]


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.surface), QColor(theme.panel))
    role = QPalette.ColorRole
    inked = (role.WindowText, role.Text, role.ButtonText)
    for colour, roles in (
        (theme.text, (*inked, role.ToolTipText, role.HighlightedText)),
        (theme.surface, (role.Base, role.Button, role.ToolTipBase)),
        (theme.panel, (role.Window, role.AlternateBase)),
        (theme.selection, (role.Highlight,)),
        (theme.accent, (role.Link, role.LinkVisited, role.Accent)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.border, (role.Mid, role.Dark)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in inked:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.tint(theme.muted, 0.6)))
    return palette
