"""Who judged the open document, how, and when."""

from collections import defaultdict
from collections.abc import Sequence

from tdt_app.language import tr
from tdt_app.project import Judgement
from tdt_app.ui.kit import Table, formats


class Verdicts(Table):
    def __init__(self) -> None:
        super().__init__(tr("Verdicts"), 3, numeric=[2], stretch=1)
        self.setProperty("role", "flush")

    def show_judgements(self, judgements: Sequence[Judgement]) -> None:
        """A line for each answer that one person gave at one time, the latest first."""
        topics = defaultdict(list)
        for each in judgements:
            topics[each.time, each.relevant, each.author, each.overruled].append(each.topic)
        lines = []
        for (time, relevant, author, overruled), names in sorted(topics.items(), reverse=True):
            said = formats.some(names, 20)
            said = tr("Yes: {topics}", topics=said) if relevant else tr("No: {topics}", topics=said)
            said = tr("(overruled) {verdict}", verdict=said) if overruled else said
            lines.append([formats.shortened(author, 20), said, formats.full_date(time)])
        self.set_rows(lines or [["", tr("Nobody has judged it yet."), ""]])
        self.setEnabled(bool(lines))
