"""import-linter keeps the layers. This keeps the modules inside each free of circles."""

from graphlib import TopologicalSorter

import grimp


def test_the_import_graph_has_no_circle():
    graph = grimp.build_graph("awacate", exclude_type_checking_imports=False, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("awacate.errors") < order.index("awacate.cli.main")
