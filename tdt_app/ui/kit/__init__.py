"""What all views are built from. Labels, buttons and layouts are in `widgets`."""

from tdt_app.ui.kit import formats
from tdt_app.ui.kit.changes import Change
from tdt_app.ui.kit.chart import Chart
from tdt_app.ui.kit.commands import command, menu_button, menu_icon_button
from tdt_app.ui.kit.dialogs import Dialog, ask_text, confirm, form, show_lines
from tdt_app.ui.kit.fields import Choice, FolderField, PathsField, check_box, day_field, search_field
from tdt_app.ui.kit.files import choose_file, choose_files, choose_folder, choose_save_path
from tdt_app.ui.kit.icons import dot, icon, set_icon
from tdt_app.ui.kit.runner import Job
from tdt_app.ui.kit.session import Session
from tdt_app.ui.kit.table import Table
from tdt_app.ui.kit.theme import Theme
from tdt_app.ui.kit.topic_picker import TopicPicker
from tdt_app.ui.kit.view import View

__all__ = [
    "Change",
    "Chart",
    "Choice",
    "Dialog",
    "FolderField",
    "Job",
    "PathsField",
    "Session",
    "Table",
    "Theme",
    "TopicPicker",
    "View",
    "ask_text",
    "check_box",
    "choose_file",
    "choose_files",
    "choose_folder",
    "choose_save_path",
    "command",
    "confirm",
    "day_field",
    "dot",
    "form",
    "formats",
    "icon",
    "menu_button",
    "menu_icon_button",
    "search_field",
    "set_icon",
    "show_lines",
]
