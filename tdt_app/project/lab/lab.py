"""The calls of `project.lab`."""

from tdt_app.engine.pairs import choose_pair
from tdt_app.errors import InputError
from tdt_app.progress import Progress, silent
from tdt_app.project.lab.comparison import Comparison, OnRanked, Plan, compare
from tdt_app.project.lab.corpus import project_corpus
from tdt_app.project.lab.mapping import DocumentMap, Mapper
from tdt_app.project.state.workspace import Workspace


class Lab:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._mapper = workspace, Mapper(workspace)

    def compare(
        self, plan: Plan | None = None, *, progress: Progress = silent, on_ranked: OnRanked = None
    ) -> Comparison:
        """Try methods on the project's own labels, each just as it would run here. The project does not change."""
        return compare(project_corpus(self._workspace), plan or Plan(), progress, on_ranked)

    def adopt(self, method: tuple[str, str]) -> None:
        """Route with this (reduction, filter) from now on. If it cannot be fitted here, the present one stays."""
        live, pair = self._workspace.filter, choose_pair(*method)
        before = live.method
        live.choose(*pair)
        try:
            live.current()
        except InputError:
            live.choose(*before)
            raise

    def map(self, by: str = "meaning") -> DocumentMap:
        """The latest documents on a plane, by "meaning" or by "topic"."""
        return self._mapper.map(by)
