"""What a merge took from another copy, as its action keeps it in the log."""

from dataclasses import dataclass, field
from typing import Any

from tdt_app.project.labels.statements import VALUE, Signature, Statement, Statements
from tdt_app.store import journal

Origin = tuple[int, float]  # a document's row and time of arrival in the project that first had it


@dataclass
class Received:
    statements: Statements = field(default_factory=Statements)  # about this project's rows
    topic_keys: dict[int, int] = field(default_factory=dict)  # of the topics that it created, by their numbers here
    origins: dict[int, Origin] = field(default_factory=dict)  # of the documents that it brought, by row

    def write(self, edit: journal.Edit) -> None:
        scopes: dict[frozenset[int], int] = {}  # thousands of complete labels share each
        statements, notes = [], []
        for kind, subjects in self.statements.about.items():
            for subject, (stamp, parents, values, scope) in ((key, s) for key in subjects for s in subjects[key]):
                if kind == "note":  # kept apart, where `journal.forget_old_notes` finds them
                    notes.append((subject, values[VALUE], stamp, parents))
                else:
                    place = scopes.setdefault(scope, len(scopes))
                    statements.append((kind, subject, stamp, parents, list(values.items()), place))
        record = {
            "signatures": [(stamp, *signature) for stamp, signature in self.statements.signatures.items()],
            "scopes": list(scopes),
            "statements": statements,
            "topics": list(self.topic_keys.items()),
            "origins": [(row, *origin) for row, origin in self.origins.items()],
        }
        edit.log(journal.RECEIVED, [record])
        edit.log(journal.RECEIVED_NOTES, notes)

    @staticmethod
    def read(record: dict[str, Any], notes: list[Any]) -> "Received":
        news, scopes = Statements(), list(map(frozenset, record["scopes"]))
        news.signatures = {stamp: Signature(*signature) for stamp, *signature in record["signatures"]}
        for kind, subject, stamp, parents, values, scope in record["statements"]:
            news.add(kind, subject, Statement(stamp, tuple(parents), dict(values), scopes[scope]))
        for row, note, stamp, parents in notes:
            news.add("note", row, Statement(stamp, tuple(parents), {VALUE: note}))
        origins = {row: (first_row, arrived) for row, first_row, arrived in record["origins"]}
        return Received(news, dict(record["topics"]), origins)
