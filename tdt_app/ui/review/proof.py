"""Choosing what to prove, with its cost in sight."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Choice, Dialog, Session, form
from tdt_app.ui.kit.formats import count, percent
from tdt_app.ui.kit.widgets import label

if TYPE_CHECKING:
    from tdt_app.project.review import Proof, ProofPlan


class ProofDialog(Dialog):
    def __init__(
        self, session: Session, parent: QWidget, topic: str, so_far: "Proof | None", then: Callable[[], object]
    ) -> None:
        super().__init__(parent, tr("Prove how much you have found"), tr("Read the sample"))
        self.session, self.topic = session, topic
        self.recall = QSpinBox(minimum=10, maximum=99, singleStep=5, suffix="%")
        self.recall.setValue(round(so_far.recall * 100) if so_far else 80)
        levels = {level: percent(level) for level in (0.8, 0.9, 0.95, 0.99)}
        self.confidence = Choice(tr("Confidence"), levels, so_far.confidence if so_far else 0.95)
        self.cost, self.risk = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.risk.setMinimumHeight(54)
        self.risk.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.early = label(
            tr("“Find all” still pays. Go on with it first, and the proof will cost less."), "warning", wrap=True
        )
        self.early.hide()
        how = tr(
            "You read documents drawn at random from those not yet judged. You may stop at any time, "
            "and keep what has been proved so far."
        )
        self.body.addWidget(label(how, wrap=True))
        self.body.addLayout(
            form((tr("Share of the topic found (recall)"), self.recall), (tr("Confidence"), self.confidence))
        )
        self.body.addWidget(self.cost)
        self.body.addWidget(self.risk)
        self.body.addWidget(self.early)
        self.recall.valueChanged.connect(self._plan)
        self.confidence.currentIndexChanged.connect(self._plan)
        self.accepted.connect(then)
        self._plan()

    def submit(self) -> None:
        aim, review = self._aim(), self.session.project.review
        self.ok.setEnabled(False)
        self.session.write(
            lambda: review.prove(*aim), Change.NOTHING, lambda _: self.accept(), owner=self, failed=self.show_error
        )

    def _aim(self) -> tuple[str, float, float]:
        return self.topic, self.recall.value() / 100, self.confidence.value

    def _plan(self) -> None:
        aim, review = self._aim(), self.session.project.review
        self.ok.setEnabled(False)
        self.session.read(self, lambda: review.plan_proof(*aim), self._show, key="plan", failed=self.show_error)

    def _show(self, plan: "ProofPlan") -> None:
        self.ok.setEnabled(True)
        self.cost.setText(
            tr("Read {least} of the {unread} documents left", least=count(plan.least), unread=count(plan.unread))
        )
        said = tr("That is if none of them is on topic. Each one that is makes the sample longer.")
        if plan.likely > plan.least:
            said += " " + tr("Going by the gain curve, expect about {likely}.", likely=count(plan.likely))
        self.risk.setText(said)
        self.early.setVisible(plan.is_early)
