"""The Monitor."""

from tdt_app.ui.kit import View


class MonitorView(View):
    pass
