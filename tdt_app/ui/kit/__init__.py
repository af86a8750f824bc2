"""What all views are built from."""

from tdt_app.ui.kit import formats
from tdt_app.ui.kit.changes import Change
from tdt_app.ui.kit.chart import Chart
from tdt_app.ui.kit.dialogs import Dialog, ask_text, choose_files, choose_folder, choose_save_path, confirm, form
from tdt_app.ui.kit.icons import dot, icon, set_icon
from tdt_app.ui.kit.runner import Job
from tdt_app.ui.kit.session import Session
from tdt_app.ui.kit.table import Table
from tdt_app.ui.kit.theme import Theme
from tdt_app.ui.kit.topic_picker import TopicPicker
from tdt_app.ui.kit.view import View
from tdt_app.ui.kit.widgets import (
    ElidedLabel,
    EmptyState,
    button,
    card,
    column,
    frame,
    header,
    icon_button,
    label,
    literal,
    picture,
    row,
    scrolling,
    set_role,
    splitter,
    tooltip,
)

__all__ = [
    "Change",
    "Chart",
    "Dialog",
    "ElidedLabel",
    "EmptyState",
    "Job",
    "Session",
    "Table",
    "Theme",
    "TopicPicker",
    "View",
    "ask_text",
    "button",
    "card",
    "choose_files",
    "choose_folder",
    "choose_save_path",
    "column",
    "confirm",
    "dot",
    "form",
    "formats",
    "frame",
    "header",
    "icon",
    "icon_button",
    "label",
    "literal",
    "picture",
    "row",
    "scrolling",
    "set_icon",
    "set_role",
    "splitter",
    "tooltip",
]
