"""The contracts in pyproject.toml order the packages. This holds for every single module."""

from graphlib import TopologicalSorter

import grimp


def test_there_is_no_import_cycle_even_inside_functions_or_for_types():
    graph = grimp.build_graph("tdt_app", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # a CycleError names the modules
    assert order.index("tdt_app.store.database") < order.index("tdt_app.project.project")
