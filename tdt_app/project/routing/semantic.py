"""Turning a project's sentence model on and off."""

from dataclasses import asdict

from tdt_app.progress import Progress, silent
from tdt_app.project.routing.sentence_model import SentenceModel, is_installed
from tdt_app.project.state import saved_state
from tdt_app.project.state.term_cache import MODEL_SETTING
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents, embeddings, settings

SUGGESTED_MODEL = "Xenova/all-MiniLM-L6-v2"  # for English
_PAGE = 64


class Semantic:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, workspace.db

    @property
    def is_installed(self) -> bool:
        """Whether the `semantic` extra is."""
        return is_installed()

    @property
    def model(self) -> str | None:
        """The hub name or the folder of the model in use."""
        model = self._workspace.terms.model
        return model.name if model else None

    def enable(self, model: str = SUGGESTED_MODEL, *, download: bool = False, progress: Progress = silent) -> None:
        """Embed the stored documents, and use the model from then on. Only `download` lets this touch the network.

        If it is stopped, the project stays as it was, and the next call goes on from there.
        """
        self._db.require_writable()
        found, done = SentenceModel.find(str(model), download), 0
        while done < (total := documents.count(self._db)):
            with self._workspace.intake_lock:
                rows = list(range(done, min(done + _PAGE, total)))
                self._workspace.terms.embed(rows, found)
            done += len(rows)
            progress(done, total)
        self._use(found)

    def disable(self) -> None:
        """Go back to terms alone, and drop the embeddings."""
        self._db.require_writable()
        self._use(None)

    def _use(self, model: SentenceModel | None) -> None:
        workspace = self._workspace
        with workspace.intake_lock, workspace.filter.held():
            with self._db.write(durable=True):
                embeddings.keep_only(self._db, model.fingerprint if model else "")
                if model == workspace.terms.model:
                    return
                settings.put(self._db, MODEL_SETTING, asdict(model) if model else None)
                saved_state.discard_all(self._db)
            workspace.terms.model = model
            workspace.invalidate()
