"""The colours and sizes that a report has in every format."""

CHART_INCHES = (6.4, 1.9)
INK, MUTED, ACCENT, WASH = "#1a2130", "#5d677a", "#2360d8", "#eef3fd"
